//! The mbox format. We write mboxrd, and read what other programs write.

use std::io::{self, BufRead, Read};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::fields::{self, Message, bare, lines};
use super::{Flags, MAX_MESSAGE_BYTES};

/// Longer lines are read in pieces, so that a file without line breaks is not held whole.
const LONGEST_PIECE: u64 = 1 << 16;

/// One message from a file.
#[derive(Default)]
pub struct Stored {
    /// Its bytes. They are cut off soon after [`MAX_MESSAGE_BYTES`].
    pub raw: Vec<u8>,
    /// When it was stored, in Unix seconds, if the file says.
    pub time: Option<i64>,
}

/// The messages of an mbox, one at a time.
pub struct Reader<R> {
    input: R,
    /// The message whose `From ` line has been read.
    next: Option<Stored>,
    /// Whether this file's `From ` lines have dates, which tells them from text that nobody quoted.
    is_dated: bool,
}

impl<R: BufRead> Reader<R> {
    /// Fails unless the input is empty or begins as an mbox does.
    pub fn new(mut input: R) -> io::Result<Self> {
        let mut line = Vec::new();
        while fields::trimmed(&line).is_empty() {
            if !read_piece(&mut input, &mut line)? {
                return Ok(Self { input, next: None, is_dated: false });
            }
        }
        if !fields::trimmed(&line).starts_with(b"From ") {
            let cause = "it is no mbox, which begins with a \"From \" line";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        if fields::has_lone_return(&line) {
            let cause = "its lines end in CR alone, and not in LF or CRLF";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        let time = time_of(&line);
        Ok(Self { input, next: Some(Stored { raw: Vec::new(), time }), is_dated: time.is_some() })
    }

    fn fill(&mut self, mut message: Stored) -> io::Result<Stored> {
        let (mut line, mut begins_line, mut gap) = (Vec::new(), true, 0);
        while read_piece(&mut self.input, &mut line)? {
            if begins_line && let Some(rest) = line.strip_prefix(b"From ") {
                let (time, is_plain) = (time_of(rest), matches!(rest.trim_ascii(), b"" | b"-"));
                if time.is_some() || gap > 0 && (is_plain || !self.is_dated) {
                    self.next = Some(Stored { raw: Vec::new(), time });
                    break;
                }
            }
            gap = 0;
            if message.raw.len() <= MAX_MESSAGE_BYTES + LONGEST_PIECE as usize {
                let is_quoted = begins_line && line[0] == b'>' && needs_quote(&line);
                message.raw.extend_from_slice(&line[usize::from(is_quoted)..]);
            }
            if begins_line && bare(&line).is_empty() {
                gap = line.len().min(message.raw.len());
            }
            begins_line = line.ends_with(b"\n");
        }
        // The empty line before a `From ` line belongs to the file.
        message.raw.truncate(message.raw.len() - gap);
        Ok(message)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = io::Result<Stored>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let begun = self.next.take()?;
            match self.fill(begun) {
                Ok(message) if Message::split(&message.raw).is_deleted() => {}
                filled => return Some(filled),
            }
        }
    }
}

/// Adds a message to an mbox. `time` is in Unix seconds.
pub fn write(mbox: &mut Vec<u8>, raw: &[u8], time: i64, flags: Flags) {
    let time = Timestamp::from_second(time).unwrap_or_default().strftime("%a %b %e %H:%M:%S %Y");
    mbox.extend(format!("From MAILER-DAEMON {time}\n").bytes());
    let mut put = |text: &[u8], is_binary: bool| {
        for line in lines(text) {
            mbox.extend(needs_quote(line).then_some(b'>'));
            let kept =
                if is_binary { line.strip_suffix(b"\n").unwrap_or(line) } else { bare(line) };
            mbox.extend_from_slice(kept);
            mbox.push(b'\n');
        }
    };
    let message = Message::split(raw);
    // A sender's own copies of these would pass for the owner's flags.
    let kept = message.fields.iter().filter(|field| !fields::is_bookkeeping(&fields::name(field)));
    kept.for_each(|field| put(field, false));
    let letter = |is_set, letter| if is_set { letter } else { "" };
    put(format!("Status: {}O", letter(flags.seen, "R")).as_bytes(), false);
    if flags.answered || flags.starred {
        let letters = [letter(flags.answered, "A"), letter(flags.starred, "F")].concat();
        put(format!("X-Status: {letters}").as_bytes(), false);
    }
    put(b"\n", false);
    put(message.body, message.is_binary());
    mbox.push(b'\n');
}

/// Says whether there was any.
fn read_piece(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    Ok(input.take(LONGEST_PIECE).read_until(b'\n', line)? > 0)
}

fn needs_quote(line: &[u8]) -> bool {
    line[line.iter().take_while(|byte| **byte == b'>').count()..].starts_with(b"From ")
}

/// The time in a `From ` line: `Tue Mar  3 10:00:00 2026`, perhaps with a zone, which is ignored.
fn time_of(line: &[u8]) -> Option<i64> {
    let line = String::from_utf8_lossy(line);
    let words: Vec<&str> = line.split_whitespace().collect();
    let clock =
        words.iter().rposition(|word| word.contains(':') && !word.starts_with(['+', '-']))?;
    let year = words[clock..].iter().find(|word| word.len() == 4 && word.parse::<u16>().is_ok())?;
    let text = format!("{} {year}", words[clock.checked_sub(2)?..=clock].join(" "));
    let parse = |format| DateTime::strptime(format, &text).ok();
    let time = parse("%b %d %H:%M:%S %Y").or_else(|| parse("%b %d %H:%M %Y"))?;
    TimeZone::UTC.to_timestamp(time).ok().map(Timestamp::as_second)
}
