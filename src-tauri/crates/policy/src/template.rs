//! The policy file that setup writes.

use model::{Preset, Verdict};

use crate::action::{ACTIONS, Word, phrase};
use crate::key::{SECTIONS, Section};
use crate::parse::{FORMAT, NEWEST_FORMAT};

const HEAD: &str = "\
# What agents may do through Drawbridge.
#
# An edit that tightens applies at once. One that widens waits until you confirm it, in the app or
# with `drawbridge policy reload`. While this file has an error, everything is denied.
";

const PRESETS: &str = "
# reader      reads, and changes nothing
# assistant   organizes and drafts, and asks before anything leaves or is lost
# autonomous  acts by itself, within the limits and guards below
# custom      denies whatever [actions] does not set
";

const RULES: &str = "
# A rule applies to a client, an account, a mailbox (with those under it), a tool, or several of
# these together. It sets actions, and tightens limits and guards. A rule gives way to a narrower
# one; otherwise the stricter wins. All lines down to the next heading belong to the rule.
#
# [[rule]]
# client = \"cursor\"
# send = \"deny\"
# hidden_senders = [\"bank.example\"]
#
# [[rule]]
# mailbox = \"Folders/Taxes\"
# read = \"ask\"
";

/// A commented policy file with this preset, and every default written out.
pub fn template(preset: Preset) -> String {
    let mut text =
        format!("{HEAD}{FORMAT} = {NEWEST_FORMAT}\n{PRESETS}preset = {:?}\n\n", preset.word());
    text += "# Exceptions to the preset, such as send = \"deny\". Each is \"allow\", \"ask\" or \"deny\".\n";
    text.extend(ACTIONS.map(|action| format!("#   {:<16}{}\n", action.word(), phrase(action))));
    text += "[actions]\n";
    if preset == Preset::Custom {
        text.extend(
            ACTIONS.map(|action| format!("{} = {:?}\n", action.word(), Verdict::Deny.word())),
        );
    }
    for section in SECTIONS {
        text += &format!("\n# {}\n[{}]\n", purpose(section), section.word());
        text.extend(section.keys().map(|key| {
            format!(
                "# {}.\n{} = {}\n",
                key.help(),
                key.word(),
                key.kind().write(&key.kind().default())
            )
        }));
    }
    text + RULES
}

fn purpose(section: Section) -> &'static str {
    match section {
        Section::Limits => {
            "Limits hold under every preset, grant and approval. A count may be \"unlimited\"."
        }
        Section::Guards => "Guards ask you even where the action is allowed.",
        Section::Settings => "Approvals, locking and records.",
    }
}
