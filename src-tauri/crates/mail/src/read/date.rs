//! The Date header, in its legal forms and the illegal ones that senders use.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::fields;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Unix seconds, if the date is real and after 1970 began. A date with no known zone is in UTC.
pub(super) fn read(value: &[u8]) -> Option<i64> {
    let text = fields::without_asides(value);
    let text = text.trim();
    let instant = text.parse::<Timestamp>().ok().or_else(|| from_words(text));
    let instant =
        instant.or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())?;
    // A clock that was never set gives the first day of 1970, in some zone.
    Some(instant.as_second()).filter(|&seconds| seconds >= 86_400)
}

/// Tells the words apart by their shapes, since their order varies.
fn from_words(text: &str) -> Option<Timestamp> {
    let (mut month, mut clock, mut zone, mut afternoon) = (None, None, None, None);
    let mut numbers = Vec::new();
    for word in text.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty()) {
        let (before, offset) = word.split_at(word.find(['+', '-']).unwrap_or(word.len()));
        if clock.is_none() && before.contains(':') {
            clock = Some(before);
            zone = offset_seconds(offset);
        } else if clock.is_some()
            && matches!(before, "" | "gmt" | "ut" | "utc")
            && !offset.is_empty()
        {
            zone = offset_seconds(offset);
        } else if matches!(word, "am" | "pm") {
            afternoon = Some(word == "pm");
        } else {
            zone = zone.or(named_zone(word));
            for piece in word.split(['-', '.', '/']) {
                month = month.or((1..)
                    .zip(MONTHS)
                    .find(|(_, name)| piece.starts_with(name))
                    .map(|found| found.0));
                numbers.extend(piece.parse::<i16>());
            }
        }
    }
    let (year, month, day) = match (month, numbers.as_slice()) {
        (Some(month), &[year @ 1970..=9999, day, ..] | &[day, year, ..]) => (year, month, day),
        (None, &[year, month, day, ..]) if year >= 1970 => (year, month, day),
        _ => return None,
    };
    // RFC 5322, section 4.3.
    let year = match year {
        ..50 => year + 2000,
        50..1000 => year + 1900,
        _ => year,
    };
    let mut clock = clock.unwrap_or("0:0").split([':', '.']).map(str::parse::<i8>);
    let (hour, minute) = (clock.next()?.ok()?, clock.next()?.ok()?);
    let second = clock.next().and_then(Result::ok).unwrap_or(0).min(59);
    let hour = afternoon.map_or(hour, |afternoon| hour % 12 + if afternoon { 12 } else { 0 });
    let local =
        DateTime::new(year, month.try_into().ok()?, day.try_into().ok()?, hour, minute, second, 0)
            .ok()?;
    Offset::from_seconds(zone.unwrap_or(0)).ok()?.to_timestamp(local).ok()
}

/// Reads `+0100`, `-05:30` or `+2`.
pub(super) fn offset_seconds(text: &str) -> Option<i32> {
    let digits = text.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i32::from(digits.get(..4).unwrap_or(&digits).parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(if text.starts_with('-') { -60 } else { 60 } * minutes)
}

fn named_zone(name: &str) -> Option<i32> {
    let hours = match name {
        "pst" => -8,
        "pdt" | "mst" => -7,
        "mdt" | "cst" => -6,
        "cdt" | "est" => -5,
        "edt" => -4,
        "bst" | "cet" | "met" => 1,
        "cest" | "mest" | "eet" => 2,
        "eest" | "msk" => 3,
        "hkt" | "sgt" => 8,
        "jst" | "kst" => 9,
        "aest" => 10,
        "aedt" => 11,
        "nzst" => 12,
        "nzdt" => 13,
        _ => return None,
    };
    Some(hours * 3600)
}
