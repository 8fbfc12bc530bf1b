//! When an event takes place, in its own zone and in UTC.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp};

use super::component::{Component, Property};
use crate::read::date::offset_seconds;

/// Rules of one time zone that are read.
const MAX_OBSERVANCES: usize = 200;

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// The time zones that a calendar defines, by name.
pub(super) struct Zones(HashMap<String, Vec<Observance>>);

/// A time as the calendar gives it.
struct Moment<'a> {
    local: DateTime,
    zone: &'a str,
    is_date: bool,
}

impl Zones {
    pub fn of(calendar: &Component) -> Self {
        let zone = |zone: &Component| {
            let rules = zone.children("STANDARD").chain(zone.children("DAYLIGHT"));
            (zone.text("TZID"), rules.filter_map(Observance::read).take(MAX_OBSERVANCES).collect())
        };
        Self(calendar.children("VTIMEZONE").map(zone).collect())
    }

    /// A start and its DTEND or DURATION in words. What cannot be read is given as written.
    pub fn describe(&self, start: &Property, end: Option<&Property>) -> String {
        let Some(from) = Moment::read(start) else { return start.value.to_owned() };
        let to = end.and_then(|end| {
            if end.is("DURATION") { from.after(end.value) } else { Moment::read(end) }
        });
        if from.is_date {
            // The end of an all-day event is the day after it.
            let last = to
                .and_then(|to| to.local.date().yesterday().ok())
                .filter(|&last| last > from.local.date());
            let until = last.map(|last| last.strftime(" to %a %F").to_string()).unwrap_or_default();
            return format!("{}{until}, all day", from.local.strftime("%a %F"));
        }
        let mut text = from.local.strftime("%a %F %R").to_string();
        if let Some(to) = &to {
            if to.zone != from.zone {
                text.extend([" ", from.zone]);
            }
            let is_same_day = to.local.date() == from.local.date();
            text +=
                &to.local.strftime(if is_same_day { " to %R" } else { " to %a %F %R" }).to_string();
        }
        let zone = to.as_ref().unwrap_or(&from).zone;
        text.extend([" ", if zone.is_empty() { "local time" } else { zone }]);
        if let Some(instant) = self.instant(&from) {
            let until = to
                .and_then(|to| self.instant(&to))
                .map(|to| format!(" to {to}"))
                .unwrap_or_default();
            text += &format!(" ({instant}{until})");
        }
        text
    }

    /// The time zone database knows a zone's history best, but Outlook's names are not in it.
    fn instant(&self, moment: &Moment) -> Option<Timestamp> {
        if let Ok(zone) = TimeZone::get(moment.zone) {
            return zone.to_timestamp(moment.local).ok();
        }
        let rules = self.0.get(moment.zone)?;
        rules
            .iter()
            .max_by_key(|rule| rule.last_onset(moment.local))?
            .offset
            .to_timestamp(moment.local)
            .ok()
    }
}

impl<'a> Moment<'a> {
    fn read(property: &Property<'a>) -> Option<Self> {
        let value = property.value.trim();
        let zone = if value.ends_with('Z') { "UTC" } else { property.parameter("TZID") };
        Some(Self { local: local_time(value)?, zone, is_date: !value.contains('T') })
    }

    fn after(&self, duration: &str) -> Option<Self> {
        Some(Self {
            local: self.local.checked_add(duration.trim().parse::<Span>().ok()?).ok()?,
            ..*self
        })
    }
}

fn local_time(value: &str) -> Option<DateTime> {
    value.trim_end_matches('Z').parse().ok()
}

/// Standard or summer time, and when it begins.
struct Observance {
    offset: Offset,
    first: DateTime,
    /// The month, and which weekday of it, on which it begins again each year.
    yearly: Option<(i8, i8, Weekday)>,
    until: DateTime,
}

impl Observance {
    fn read(component: &Component) -> Option<Self> {
        let rule = component.keyword("RRULE");
        let part = |name| rule.split(';').find_map(|part| part.strip_prefix(name));
        let yearly = || {
            let day = part("BYDAY=")?;
            let (index, nth) = (0..)
                .zip(WEEKDAYS)
                .find_map(|(index, name)| Some((index, day.strip_suffix(name)?)))?;
            Some((
                part("BYMONTH=")?.parse().ok()?,
                nth.parse().ok()?,
                Weekday::from_monday_zero_offset(index).ok()?,
            ))
        };
        Some(Self {
            offset: Offset::from_seconds(offset_seconds(&component.keyword("TZOFFSETTO"))?).ok()?,
            first: local_time(&component.keyword("DTSTART"))?,
            yearly: yearly(),
            until: part("UNTIL=").and_then(local_time).unwrap_or(DateTime::MAX),
        })
    }

    fn last_onset(&self, before: DateTime) -> Option<DateTime> {
        let onset = |year| {
            let (month, nth, weekday) = self.yearly?;
            let date = Date::new(year, month, 1).ok()?.nth_weekday_of_month(nth, weekday).ok()?;
            Some(date.to_datetime(self.first.time()))
        };
        let year = before.min(self.until).year();
        [onset(year), onset(year - 1), Some(self.first)]
            .into_iter()
            .flatten()
            .find(|at| (self.first..=before).contains(at))
    }
}
