//! Sets of UIDs or sequence numbers.

use std::ops::Range;

use super::{
    Failure,
    cursor::{Cursor, Parsed},
};
use crate::state::Entry;

/// The ranges as the client wrote them: unsorted and with any repeats. `None` is `*`.
pub struct Set {
    pub by_uid: bool,
    ranges: Vec<(Option<u32>, Option<u32>)>,
}

impl Set {
    /// Parses a set.
    pub fn parse(cursor: &mut Cursor, by_uid: bool) -> Parsed<Self> {
        let ranges = cursor.separated(",", |cursor| {
            let first = bound(cursor)?;
            Ok((first, if cursor.eat(":") { bound(cursor)? } else { first }))
        })?;
        Ok(Self { by_uid, ranges })
    }

    /// The positions that the set names. Unknown UIDs are passed over; an unknown number is an error.
    pub fn positions(&self, entries: &[Entry]) -> Result<Vec<usize>, Failure> {
        let exists = |number: Option<u32>| number.unwrap_or(1) as usize <= entries.len();
        if !self.by_uid && !self.ranges.iter().all(|&(first, last)| exists(first) && exists(last)) {
            return Err(Failure::Bad("no such message".into()));
        }
        Ok(self.spans(entries).into_iter().flatten().collect())
    }

    /// The positions that the set names, as ranges, without any that do not exist.
    pub fn spans(&self, entries: &[Entry]) -> Vec<Range<usize>> {
        // How many messages have a UID or number of at most `number`.
        let up_to = |number: u32| match self.by_uid {
            true => entries.partition_point(|entry| entry.uid <= number),
            false => entries.len().min(number as usize),
        };
        let span = |range: &(Option<u32>, Option<u32>)| match *range {
            (Some(first), Some(last)) => up_to(first.min(last) - 1)..up_to(first.max(last)),
            // Past the last message this is empty, where the RFC has it name the last message.
            (Some(first), None) | (None, Some(first)) => up_to(first - 1)..entries.len(),
            (None, None) => entries.len().saturating_sub(1)..entries.len(),
        };
        self.ranges.iter().map(span).collect()
    }
}

fn bound(cursor: &mut Cursor) -> Parsed<Option<u32>> {
    if cursor.eat("*") {
        return Ok(None);
    }
    match cursor.number()? {
        0 => cursor.error("expected non zero number"),
        number => Ok(Some(number)),
    }
}

/// UIDs as a sorted set. Sorting each side of COPYUID on its own is what mispairs them.
pub fn sorted(mut uids: Vec<u32>) -> String {
    uids.sort_unstable();
    let runs = uids.chunk_by(|earlier, later| earlier + 1 == *later).filter_map(|run| match run {
        [first, .., last] => Some(format!("{first}:{last}")),
        _ => run.first().map(u32::to_string),
    });
    runs.collect::<Vec<_>>().join(",")
}
