//! The one place that says how a replay may differ from its recording. No exchange is left out.
//!
//! | What | How it is compared |
//! |---|---|
//! | Proton IDs, Gluon IDs, MIME boundaries | Each recorded one must pair with one of ours, throughout |
//! | UIDVALIDITY, session numbers, durations | Masked |
//! | Times of sent mail and drafts, which are those of the run | Masked; times in 2024 must match |
//! | The order of LIST, LSUB and FETCH responses | Sorted |
//! | `Still working` lines | Dropped |
//! | The 31 MiB literal that the recording omits | Filler of the same length is sent |
//! | Errors with a parser offset, an API address or a table name | By status; all others word for word |

use std::{collections::HashMap, sync::LazyLock};

use regex::{Captures, Regex};

static ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[A-Za-z0-9_-]{86}==|[0-9a-f]{64}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
        .unwrap()
});
static VARIES: LazyLock<Regex> = LazyLock::new(|| {
    let number = "(UIDVALIDITY|APPENDUID|COPYUID|session ID|completed in) [0-9]+";
    let time = "([A-Za-z]{3}, )?[0-9]{2}[ -][A-Za-z]{3}[ -]20(2[5-9]|[3-9][0-9]) [0-9:]{8}";
    Regex::new(&format!("{number}|{time}")).unwrap()
});
static LOOSE_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        "^([A-Za-z0-9]* (?:NO|BAD)|554 5.0.0) [ -~]*(?:Error offset|https?://|UNIQUE constraint)",
    )
    .unwrap()
});

/// Our ID for each recorded one.
#[derive(Default)]
pub struct Ids(HashMap<String, String>);

impl Ids {
    /// Recorded text with the IDs of this run.
    pub fn translate(&self, recorded: &str) -> String {
        ID.replace_all(recorded, |id: &Captures| {
            self.0.get(&id[0]).map_or(&id[0], String::as_str).to_owned()
        })
        .into()
    }

    /// Asserts that a run of responses is as recorded.
    pub fn compare(&mut self, recorded: Vec<String>, actual: Vec<String>, place: &str) {
        let (recorded, actual) = (normalise(recorded), normalise(actual));
        for (theirs, ours) in ID.find_iter(&recorded).zip(ID.find_iter(&actual)) {
            if !self.0.values().any(|known| known == ours.as_str()) {
                self.0.entry(theirs.as_str().into()).or_insert_with(|| ours.as_str().into());
            }
        }
        let recorded = self.translate(&recorded);
        assert!(recorded == actual, "{place}\nrecorded:\n{recorded}\nsimulated:\n{actual}");
    }
}

pub fn counts(response: &str) -> bool {
    !response.starts_with("* OK Still working")
}

fn normalise(mut responses: Vec<String>) -> String {
    for run in
        responses.chunk_by_mut(|one, next| sort_key(one).is_some() && sort_key(next).is_some())
    {
        run.sort_by_key(|response| sort_key(response));
    }
    let masked = responses.iter().map(|response| match LOOSE_ERROR.captures(response) {
        Some(error) => format!("{} …\r\n", &error[1]),
        None => VARIES.replace_all(response, "$1 …").into(),
    });
    masked.collect()
}

fn sort_key(response: &str) -> Option<String> {
    match response.split(' ').collect::<Vec<_>>()[..] {
        ["*", "LIST" | "LSUB", ..] => Some(response.into()),
        ["*", number, "FETCH", ..] => Some(number.into()),
        _ => None,
    }
}
