//! The time of a job, as an agent gives it.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use model::order::Moment;
use model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::stamp;

const FURTHEST_SECONDS: i64 = 366 * 86_400;

#[derive(Deserialize, JsonSchema)]
pub struct When {
    /// 2027-03-28T09:00 on the zone's clock, or with an offset
    at: String,
    /// Such as Europe/Lisbon; default this computer's
    zone: Option<String>,
}

impl When {
    /// The one instant that is meant, which has to lie ahead.
    pub fn moment(&self, now: i64) -> Result<Moment> {
        let zone = match &self.zone {
            Some(name) => TimeZone::get(name.trim()).ok().filter(|zone| !zone.is_unknown()),
            None => Some(TimeZone::system()),
        };
        let zone = zone.ok_or_else(|| {
            Error::invalid("There is no such zone; give a name such as Europe/Lisbon.")
        })?;
        let instant = self.instant(&zone)?;
        if !(1..=FURTHEST_SECONDS).contains(&(instant.as_second() - now)) {
            return Err(Error::invalid(format!(
                "It is {} now; give a time after that, and within a year.",
                stamp::date(now)
            )));
        }
        let words = instant.to_zoned_datetime(zone).strftime("%a %F at %H:%M %:Q").to_string();
        Ok(Moment { time: instant.as_second(), words })
    }

    fn instant(&self, zone: &TimeZone) -> Result<Timestamp> {
        let text = self.at.trim();
        if let Ok(instant) = text.parse() {
            return Ok(instant);
        }
        // The parser would take a bare day for midnight, and pass over a zone in brackets.
        let is_plain = text.contains(':') && !text.contains('[');
        let local = text.parse::<DateTime>().ok().filter(|_| is_plain).ok_or_else(|| {
            Error::invalid("That is not a time; write 2027-03-28T09:00, and name the zone in zone.")
        })?;
        zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
            Error::invalid(
                "The clocks change then, so that time comes twice or never; choose another, or add its offset.",
            )
        })
    }
}
