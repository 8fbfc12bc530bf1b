//! iCalendar objects (RFC 5545) as plain facts, and what a reply to one needs.

mod component;
mod time;

use model::Address;

pub(super) use self::component::unfold;
use self::component::{Component, Property};
use self::time::Zones;
use super::body::push_fact;
use super::{clean, plain};

/// How the facts of each event begin.
pub(super) const LABEL: &str = "[Calendar ";

/// An event that asks for an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    /// The value of UID, as written.
    pub uid: String,
    /// The revision of the event.
    pub sequence: u32,
    /// The whole RECURRENCE-ID line, where one occurrence of a series is meant.
    pub recurrence_id: Option<String>,
    /// Who gets the answer.
    pub organizer: Address,
    /// The title, decoded and on one line.
    pub summary: String,
    /// The whole DTSTART, DTEND and DURATION lines, unfolded.
    pub times: Vec<String>,
    /// Every line of the VTIMEZONE components, from BEGIN to END, unfolded.
    pub time_zones: Vec<String>,
}

impl Invitation {
    /// `None` for a cancellation, an answer, or an event without an organizer.
    pub(super) fn read(ics: &str) -> Option<Self> {
        let calendar = component::parse(ics).into_iter().next()?;
        let event =
            calendar.children("VEVENT").min_by_key(|event| event.get("RECURRENCE-ID").is_some())?;
        if !matches!(&*calendar.keyword("METHOD"), "" | "REQUEST")
            || event.keyword("STATUS") == "CANCELLED"
        {
            return None;
        }
        let line = |name| event.get(name).map(Property::line);
        Some(Self {
            uid: clean::line(event.get("UID")?.value, &mut false),
            sequence: event.keyword("SEQUENCE").parse().unwrap_or(0),
            recurrence_id: line("RECURRENCE-ID"),
            organizer: event
                .get("ORGANIZER")
                .map(address)
                .filter(|address| !address.email.is_empty())?,
            summary: clean::line(&event.text("SUMMARY"), &mut false),
            times: ["DTSTART", "DTEND", "DURATION"].into_iter().filter_map(line).collect(),
            time_zones: calendar.children("VTIMEZONE").flat_map(Component::lines).collect(),
        })
    }
}

/// The events of an iCalendar file, as the same plain facts that an invitation's body shows.
pub fn calendar_text(ics: &str) -> String {
    plain::tidy(&facts(&String::from_utf8_lossy(&unfold(ics.as_bytes()))), &mut false)
}

/// The facts of unfolded text, not yet cleaned.
pub(super) fn facts(ics: &str) -> String {
    let mut events = Vec::new();
    for calendar in component::parse(ics) {
        let zones = Zones::of(&calendar);
        let kind = match &*calendar.keyword("METHOD") {
            "REQUEST" => "invitation",
            "CANCEL" => "cancellation",
            "REPLY" => "reply",
            "COUNTER" => "proposal",
            _ => "event",
        };
        events.extend(calendar.children("VEVENT").map(|event| event_facts(event, kind, &zones)));
        events.extend(calendar.children("VTODO").map(|task| event_facts(task, "task", &zones)));
    }
    events.join("\n\n")
}

fn event_facts(event: &Component, kind: &str, zones: &Zones) -> String {
    let one_line = |name| event.text(name).replace('\n', ", ");
    let moment =
        |name| event.get(name).map(|moment| zones.describe(moment, None)).unwrap_or_default();
    let when = event
        .get("DTSTART")
        .map(|start| zones.describe(start, event.get("DTEND").or(event.get("DURATION"))));
    let mut text = format!("{LABEL}{kind}]");
    push_fact(&mut text, "Title", &one_line("SUMMARY"));
    push_fact(&mut text, "When", &when.unwrap_or_default());
    push_fact(&mut text, "Due", &moment("DUE"));
    push_fact(&mut text, "Repeats", &one_line("RRULE"));
    push_fact(
        &mut text,
        "Except",
        &event.all("EXDATE").map(|dates| dates.value).collect::<Vec<_>>().join(","),
    );
    push_fact(&mut text, "Only the occurrence of", &moment("RECURRENCE-ID"));
    push_fact(&mut text, "Where", &one_line("LOCATION"));
    push_fact(
        &mut text,
        "Status",
        event.keyword("STATUS").to_lowercase().trim_start_matches("confirmed"),
    );
    push_fact(
        &mut text,
        "Organizer",
        &event.get("ORGANIZER").map(address).unwrap_or_default().to_string(),
    );
    push_fact(
        &mut text,
        "Attendees",
        &event.all("ATTENDEE").map(attendee).collect::<Vec<_>>().join(", "),
    );
    push_fact(&mut text, "Link", &one_line("URL"));
    push_fact(&mut text, "Comment", &one_line("COMMENT"));
    push_fact(&mut text, "Description", event.text("DESCRIPTION").trim());
    text
}

fn address(property: &Property) -> Address {
    let email = match property.value.split_once(':') {
        Some((scheme, email)) if scheme.trim().eq_ignore_ascii_case("mailto") => email,
        Some(_) => property.parameter("EMAIL"),
        None => property.value,
    };
    let [name, email] = [property.parameter("CN"), email].map(|text| clean::line(text, &mut false));
    Address { name: if name == email { String::new() } else { name }, email }
}

fn attendee(property: &Property) -> String {
    match &*property.parameter("PARTSTAT").to_lowercase() {
        "" | "needs-action" => address(property).to_string(),
        answer => format!("{} ({answer})", address(property)),
    }
}
