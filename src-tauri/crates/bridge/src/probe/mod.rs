//! Finding out, on a dedicated test account, whether a Bridge does what Drawbridge relies on.
//!
//! The probe reads and changes only mail, folders and labels that it made, and removes them again.
//! Bridge shows side effects 20 to 40 seconds late, so all cases advance together, a round at a time.

mod cases;
mod cleanup;
mod lab;
mod steps;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use model::owner::{Evidence, Finding};
use model::{Account, Code, Error, Result, Secret};

use self::cases::{CASES, Case};
use self::lab::Lab;
use self::steps::Trial;
use crate::imap::Transcript;
use crate::smtp;

/// Each finding's id, and what it means if it holds.
pub const CAPABILITIES: &[(&str, &str)] = &[
    ("flags", "Mail can be marked read or unread, and starred or unstarred."),
    ("move", "Mail moves to a folder, Archive, Spam or Trash."),
    ("labels", "A label is added or removed without moving the mail."),
    ("trash_keeps_labels", "Mail keeps its labels and star in Trash."),
    ("restore_to_inbox", "Received mail can be moved back to the inbox."),
    ("expunge", "Mail without a label or star is deleted for good from Trash."),
    ("mailbox_create", "Folders can be made, nested and with any letters."),
    ("mailbox_rename", "A renamed folder or label keeps its mail."),
    ("mailbox_delete", "A label or an empty folder is deleted without touching mail."),
    ("drafts", "Drafts can be saved and deleted."),
    ("send", "Mail is sent, and Bridge files it in Sent."),
    ("send_threading", "A reply names its parent, which is marked as answered."),
    ("send_message_id", "Sent mail keeps the Message-ID that it was given."),
    ("send_deletes_named_draft", "Sending mail whose References names a draft deletes the draft."),
    ("folder_delete_keeps_mail", "The mail of a deleted folder survives in All Mail."),
    ("expunge_outside_trash", "Mail expunged from the inbox or Spam survives in All Mail."),
    ("file_from_all_mail", "Mail that is in no folder can be filed from All Mail."),
    ("move_by_kind", "Received mail that is moved to Sent or Drafts lands in the inbox."),
    ("import_keeps_copies", "The same mail imported twice makes two messages."),
    ("loss_routes", "Putting mail in Trash or Drafts when it is there already destroys it."),
];

/// The versions that were recorded. They ran against Proton's fake API, not against Proton.
const RECORDED_VERSIONS: &[&str] = &["3.15.1", "3.21.1"];

/// What Bridge's own code decided in those recordings. The fake API decided the rest.
const DECIDED_BY_BRIDGE: &[&str] = &[
    "flags",
    "move",
    "labels",
    "expunge",
    "mailbox_create",
    "mailbox_rename",
    "mailbox_delete",
    "drafts",
    "send",
    "send_deletes_named_draft",
    "loss_routes",
];

/// What the probe may do beyond its checks over IMAP.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where to send three short messages. Without it, sending is not checked.
    pub send_to: Option<String>,
    /// A file for the transcript, which holds no password.
    pub record: Option<PathBuf>,
}

/// What the recordings establish for a version of Bridge, if it was recorded. Its time is 0.
pub fn recorded(version: &str) -> Option<Evidence> {
    let findings = CAPABILITIES.iter().map(|&(id, _)| {
        let holds = DECIDED_BY_BRIDGE.contains(&id).then_some(true);
        let observed = match holds {
            Some(_) => "Recorded on this version of Bridge, against Proton's fake API.",
            None => "Proton's servers decide this, and only their fake was recorded.",
        };
        Finding { id: id.to_owned(), holds, observed: observed.to_owned() }
    });
    RECORDED_VERSIONS.contains(&version).then(|| Evidence {
        bridge_version: version.to_owned(),
        time: 0,
        findings: findings.collect(),
    })
}

/// Runs every check, which takes some minutes on a real Bridge. There is a finding for each of
/// [`CAPABILITIES`], and a last one, `cleanup`, for whether everything was removed again.
pub async fn run(account: &Account, password: &Secret, options: Options) -> Result<Evidence> {
    let send_to = options.send_to.as_deref().map(str::trim);
    send_to.map(smtp::envelope_address).transpose()?;
    let transcript = Transcript::default();
    // A file that cannot be written should fail before anything is made.
    save(options.record.as_deref(), &transcript).await?;
    let mut lab = Lab::open(account, password, send_to, transcript.clone()).await?;
    let bridge_version = lab.imap.bridge_version().map(str::to_owned).ok_or_else(|| {
        Error::new(
            Code::UnsupportedSemantics,
            "This account is not on Proton Mail Bridge; probe one that is.",
        )
    })?;

    let trials = experiment(&mut lab).await;
    let cleaned = lab.clean_up().await;
    let leftovers =
        format!("Delete the mail, folders and labels with {} in their names.", lab.token);
    save(options.record.as_deref(), &transcript).await?;

    let trials = trials.map_err(|error| match cleaned {
        Ok(()) => error,
        Err(_) => Error::new(error.code, format!("{error} {leftovers}")),
    })?;
    let mut findings: Vec<Finding> =
        CAPABILITIES.iter().map(|(id, _)| finding(id, &trials)).collect();
    findings.push(Finding {
        id: "cleanup".to_owned(),
        holds: Some(cleaned.is_ok()),
        observed: cleaned.map_or_else(
            |error| format!("{error} {leftovers}"),
            |()| "Everything that the probe made is gone.".to_owned(),
        ),
    });
    Ok(Evidence { bridge_version, time: Timestamp::now().as_second(), findings })
}

async fn experiment(lab: &mut Lab<'_>) -> Result<Vec<Trial>> {
    let mut trials: Vec<Trial> = CASES.iter().map(Trial::new).collect();
    let rounds = CASES.iter().map(|Case { rounds, .. }| rounds.len()).max().unwrap_or(0);
    for round in 0..rounds {
        for trial in &mut trials {
            trial.play(lab, round).await?;
        }
        lab.settle().await?;
    }
    let mut survey = lab.survey().await?;
    if trials.iter().any(|trial| trial.judge(lab, &survey).0 == Some(false)) {
        // Proton does some of its work after it has answered.
        lab.settle().await?;
        survey = lab.survey().await?;
    }
    for trial in &mut trials {
        trial.verdict = Some(trial.judge(lab, &survey));
    }
    Ok(trials)
}

/// A capability holds if all its cases do, and fails if any does.
fn finding(id: &str, trials: &[Trial]) -> Finding {
    let own = trials.iter().filter(|trial| trial.case.capability == id);
    let verdicts = own.filter_map(|trial| {
        trial.verdict.as_ref().map(|(holds, seen)| (*holds, format!("{}: {seen}", trial.case.name)))
    });
    let (holds, observed): (Vec<_>, Vec<_>) = verdicts.unzip();
    let holds =
        [Some(false), None, Some(true)].into_iter().find(|worst| holds.contains(worst)).flatten();
    Finding { id: id.to_owned(), holds, observed: observed.join("; ") }
}

async fn save(path: Option<&Path>, transcript: &Transcript) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    tokio::fs::write(path, transcript.text()).await.map_err(|error: io::Error| {
        let message = format!(
            "The transcript cannot be written to {} ({}); choose another file.",
            path.display(),
            error.kind()
        );
        Error::new(Code::Storage, message)
    })
}
