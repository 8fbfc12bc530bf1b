//! Cutting results to size, and the cursors that say where to go on.

use std::cmp::Reverse;

use model::{Error, Result};
use store::mirror::Position;

use crate::object::Object;

/// The bytes of a result that its items may take. The rest is for its cursor and notes.
pub const ROOM: usize = 23_500;
/// A text is not begun on a page that has less room than this left.
const WORTH_BEGINNING: usize = 2000;

/// A page of items that each have a long text. Its cursor is an item and an offset in that text.
pub struct Pager {
    items: Vec<Object>,
    room: usize,
    /// The item that this page begins with.
    pub first: usize,
    offset: usize,
    next: Option<(usize, usize)>,
}

impl Pager {
    pub fn new(cursor: Option<&str>) -> Result<Self> {
        let (first, offset) = cursor.map(pair).transpose()?.unwrap_or_default();
        Ok(Self { items: Vec::new(), room: ROOM, first, offset, next: None })
    }

    /// Adds item number `place`, with as much of its text as fits. Says whether there is room for another.
    pub fn push(&mut self, place: usize, mut item: Object, field: &str, text: &str) -> bool {
        let offset = if place == self.first { text.floor_char_boundary(self.offset) } else { 0 };
        item.set("continued", offset > 0);
        // With the field's own name, and the mark of a cut.
        let frame = item.text().len() + field.len() + 20;
        let (rest, room) = (&text[offset..], self.room.saturating_sub(frame));
        let (length, cost) =
            fitting(rest, if self.items.is_empty() { room.max(WORTH_BEGINNING) } else { room });
        let is_cut = length < rest.len();
        if !self.items.is_empty() && (frame > self.room || is_cut && room < WORTH_BEGINNING) {
            self.next = Some((place, offset));
            return false;
        }
        self.room = room.saturating_sub(cost);
        self.items.push(item.with(field, &rest[..length]).with("cut", is_cut));
        self.next = is_cut.then_some((place, offset + length));
        !is_cut
    }

    /// Ends the page before item number `place`.
    pub fn stop_at(&mut self, place: usize) {
        self.next.get_or_insert((place, 0));
    }

    /// The items, and the cursor if there is more.
    pub fn finish(self) -> (Vec<Object>, Option<String>) {
        (self.items, self.next.map(|(place, offset)| format!("{place}.{offset}")))
    }
}

/// How many bytes of a text fit into `room` once escaped for JSON, and what they take.
fn fitting(text: &str, room: usize) -> (usize, usize) {
    let mut cost = 0;
    for (length, byte) in text.bytes().enumerate() {
        cost += match byte {
            b'"' | b'\\' | b'\n' | b'\t' | b'\r' => 2,
            ..0x20 => 6,
            _ => 1,
        };
        if cost > room {
            return (text.floor_char_boundary(length), room);
        }
    }
    (text.len(), cost)
}

/// How many of the first rows fit into a result; at least one.
pub fn fitting_rows<'a>(rows: impl IntoIterator<Item = &'a Object>) -> usize {
    let mut used = 0;
    let fits = |row: &&Object| {
        used += row.text().len() + 1;
        used <= ROOM
    };
    rows.into_iter().take_while(fits).count().max(1)
}

/// A listing's cursor names a place in time, so mail that comes or goes shifts nothing.
pub fn cursor_at(Reverse((date, id)): Position) -> String {
    format!("{date}.{id}")
}

pub fn position(cursor: Option<&str>) -> Result<Option<Position>> {
    Ok(cursor.map(pair).transpose()?.map(Reverse))
}

/// A limit that is too high gives a full page, since the cursor leads to the rest.
pub fn limit(asked: Option<usize>, usual: usize) -> usize {
    asked.filter(|limit| *limit > 0).unwrap_or(usual).min(500)
}

pub fn pair<A: std::str::FromStr, B: std::str::FromStr>(cursor: &str) -> Result<(A, B)> {
    let parse = |(first, second): (&str, &str)| first.parse().ok().zip(second.parse().ok());
    cursor.trim().split_once('.').and_then(parse).ok_or_else(|| {
        Error::invalid(
            "That is not a cursor of this call; pass the last result's unchanged, or none.",
        )
    })
}
