//! The words for actions, verdicts and presets, and what each preset says.

use model::{Action, Preset, Verdict};

pub(crate) const ACTIONS: [Action; 11] = [
    Action::Read,
    Action::Organize,
    Action::Draft,
    Action::Send,
    Action::Delete,
    Action::DeleteMailbox,
    Action::Import,
    Action::Export,
    Action::Automate,
    Action::Unsubscribe,
    Action::Reveal,
];
pub(crate) const VERDICTS: [Verdict; 3] = [Verdict::Allow, Verdict::Ask, Verdict::Deny];
pub(crate) const PRESETS: [Preset; 4] =
    [Preset::Reader, Preset::Assistant, Preset::Autonomous, Preset::Custom];

/// Something that has one spelling in the file.
pub(crate) trait Word: Copy {
    fn word(self) -> &'static str;
}

impl Word for Action {
    fn word(self) -> &'static str {
        words(self).0
    }
}

impl Word for Verdict {
    fn word(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

impl Word for Preset {
    fn word(self) -> &'static str {
        match self {
            Self::Reader => "reader",
            Self::Assistant => "assistant",
            Self::Autonomous => "autonomous",
            Self::Custom => "custom",
        }
    }
}

/// The choice that is spelled so, in any case.
pub(crate) fn named<T: Word>(choices: impl IntoIterator<Item = T>, word: &str) -> Option<T> {
    choices.into_iter().find(|choice| choice.word().eq_ignore_ascii_case(word.trim()))
}

/// The choices, for an error message.
pub(crate) fn listed<T: Word>(choices: impl IntoIterator<Item = T>) -> String {
    choices.into_iter().map(Word::word).collect::<Vec<_>>().join(", ")
}

/// What completes "An agent may …".
pub(crate) fn phrase(action: Action) -> &'static str {
    words(action).1
}

fn words(action: Action) -> (&'static str, &'static str) {
    match action {
        Action::Read => ("read", "read mail"),
        Action::Organize => ("organize", "flag, label or move mail, or create or rename a mailbox"),
        Action::Draft => ("draft", "write, change or discard a draft"),
        Action::Send => ("send", "send mail"),
        Action::Delete => ("delete", "delete mail for good"),
        Action::DeleteMailbox => ("delete_mailbox", "delete a folder or label"),
        Action::Import => ("import", "import mail from files"),
        Action::Export => ("export", "export mail to files"),
        Action::Automate => ("automate", "set up something that runs later"),
        Action::Unsubscribe => ("unsubscribe", "leave a mailing list"),
        Action::Reveal => ("reveal", "see or pass on a one-time code or sign-in link"),
    }
}

/// Whether the action happens in a mailbox, so that a mailbox rule can apply to it.
pub(crate) fn has_mailbox(action: Action) -> bool {
    use Action::{Delete, DeleteMailbox, Export, Import, Organize, Read};
    matches!(action, Read | Organize | Delete | DeleteMailbox | Import | Export)
}

pub(crate) fn preset_verdict(preset: Preset, action: Action) -> Verdict {
    match (preset, action) {
        (Preset::Custom, _) => Verdict::Deny,
        (_, Action::Reveal) => Verdict::Ask,
        (_, Action::Read) | (Preset::Autonomous, _) => Verdict::Allow,
        (Preset::Assistant, Action::Organize | Action::Draft) => Verdict::Allow,
        (Preset::Assistant, _) => Verdict::Ask,
        (Preset::Reader, _) => Verdict::Deny,
    }
}
