//! How far the wall clock is believed, since it may be set wrong for a while.

use model::Result;
use serde::{Deserialize, Serialize};
use store::journal::Journal;

pub const DAY: i64 = 86_400;

/// A clock is corrected by less than this in the ordinary way.
const SLACK: i64 = 60;
/// A longer step forward is either a long absence or a wrong clock.
const LONGEST_STEP: i64 = 7 * DAY;
const RECORD: &str = "retention_clock";

/// Whether a time that had already come is yet to come, so that the clock has been set back.
pub fn is_ahead(time: i64, now: i64) -> bool {
    time > now + SLACK
}

/// The clock by which records are erased. That cannot be undone, so it follows a leap a day late.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Retention {
    believed: i64,
    /// The first reading after a leap.
    doubted: Option<i64>,
}

impl Retention {
    fn at(self, now: i64) -> Self {
        let doubted = self.doubted.map_or(now, |doubted| doubted.min(now));
        if now - self.believed <= LONGEST_STEP {
            Self { believed: now, doubted: None }
        } else if now - doubted >= DAY {
            Self { believed: doubted, doubted: None }.at(now)
        } else {
            Self { doubted: Some(doubted), ..self }
        }
    }
}

/// The time from which retention counts back.
pub fn retention_time(journal: &Journal, now: i64) -> Result<i64> {
    let first = Retention { believed: now, doubted: None };
    let clock = journal.setting(RECORD)?.unwrap_or(first).at(now);
    journal.write(|writer| writer.set(RECORD, &clock))?;
    Ok(clock.believed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leap_is_believed_once_it_has_stood_for_a_day() {
        let believed = |days: &[i64]| {
            let start = Retention { believed: 0, doubted: None };
            days.iter().fold(start, |clock, day| clock.at(day * DAY)).believed / DAY
        };
        assert_eq!(believed(&[1, 8]), 8);
        assert_eq!(believed(&[900, 900]), 0);
        assert_eq!(believed(&[900, 1, 901]), 1);
        assert_eq!(believed(&[900, 901]), 901);
        assert_eq!(believed(&[30, 60, 90]), 60);
    }
}
