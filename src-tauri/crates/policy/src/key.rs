//! Every limit, guard and setting, declared once. The parser, the template, the comparison of two
//! policies and the command line's flags all come from this table.

use crate::action::Word;
use crate::pattern::Noun::{Account, Address, Folder, Mailbox};
use crate::value::Kind::{
    self, AtLeast, AtMost, Hides, Only, OnlyOrAll, Period, Permits, Protects, Quota,
};

/// A table of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Limits,
    Guards,
    Settings,
}

pub(crate) const SECTIONS: [Section; 3] = [Section::Limits, Section::Guards, Section::Settings];

impl Word for Section {
    fn word(self) -> &'static str {
        match self {
            Self::Limits => "limits",
            Self::Guards => "guards",
            Self::Settings => "settings",
        }
    }
}

impl Section {
    pub(crate) fn keys(self) -> impl Iterator<Item = Key> {
        KEYS.iter().copied().filter(move |key| key.section() == self)
    }
}

macro_rules! keys {
    ($($section:ident { $($key:ident $name:literal: $kind:expr, $help:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Key { $($($key,)*)* }

        /// In the order of their discriminants.
        pub(crate) const KEYS: &[Key] = &[$($(Key::$key,)*)*];

        /// The key and the help text of every limit, guard and setting.
        pub const CONSTRAINTS: &[(&str, &str)] = &[$($(($name, $help),)*)*];

        impl Key {
            pub(crate) fn section(self) -> Section {
                match self { $($(Self::$key)|* => Section::$section,)* }
            }

            pub(crate) fn kind(self) -> Kind {
                match self { $($(Self::$key => $kind,)*)* }
            }
        }
    };
}

const WEEK: u32 = 7 * 24 * 3600;
const CENTURY: u32 = 36_500;

keys! {
    Limits {
        AllowedAccounts "allowed_accounts": OnlyOrAll(Account), "The accounts that agents may use; * is all";
        AllowedMailboxes "allowed_mailboxes": OnlyOrAll(Mailbox),
            "The mailboxes that agents may use, with those under them; * is all";
        HiddenMailboxes "hidden_mailboxes": Hides(Mailbox),
            "Mailboxes whose mail agents see nowhere, by full name, such as Folders/Private";
        HiddenSenders "hidden_senders": Hides(Address), "Addresses and domains whose mail agents see nowhere";
        AllowedRecipients "allowed_recipients": OnlyOrAll(Address),
            "The addresses and domains that mail may go to, even with approval; * is all";
        KnownRecipients "known_recipients": Only(Address),
            "Addresses and domains that count as known, besides those that you have written to";
        RecipientsPerMessage "recipients_per_message": Quota(Some(50)), "The most recipients of one message";
        MessagesPerChange "messages_per_change": Quota(Some(10_000)), "The most messages that one request may change";
        SendsPerHour "sends_per_hour": Quota(Some(20)), "The most messages sent in an hour";
        SendsPerDay "sends_per_day": Quota(Some(100)), "The most messages sent in a day";
        CallsPerMinute "calls_per_minute": Quota(None), "The most calls of one tool by one client in a minute";
        AttachmentDirs "attachment_dirs": Only(Folder), "The folders whose files agents may attach";
        ImportDirs "import_dirs": Only(Folder), "The folders that agents may import mail from";
        ExportDirs "export_dirs": Only(Folder), "The folders that agents may export mail to";
        ReleaseBodies "release_bodies": Permits, "Whether agents get the text of messages, or only their headers";
        ReleaseAttachments "release_attachments": Permits, "Whether agents get the contents of attachments";
    }
    Guards {
        AskUnknownRecipients "ask_unknown_recipients": Protects(true),
            "Ask before mail goes to anyone who is not known";
        AskRiskyDrafts "ask_risky_drafts": Protects(true),
            "Ask before an agent changes a draft that it did not write, or saves one with an unknown Bcc";
        AskBulkDiscards "ask_bulk_discards": Protects(true),
            "Ask before more than bulk_discards_per_hour messages go to Trash or Spam";
        BulkDiscardsPerHour "bulk_discards_per_hour": Quota(Some(200)),
            "How many messages may go to Trash or Spam in an hour without asking";
    }
    Settings {
        ApprovalWaitSeconds "approval_wait_seconds": AtMost { default: 45, most: 3600 },
            "How long a call waits for your answer; many clients give up after 60 seconds";
        ApprovalExpirySeconds "approval_expiry_seconds": AtMost { default: 3600, most: WEEK },
            "How long a request can still be approved";
        SendDelaySeconds "send_delay_seconds": AtLeast { default: 0, most: 3600 },
            "How long an approved send can be called back";
        PendingPerClient "pending_per_client": AtMost { default: 10, most: 1000 },
            "The most requests that one client may have waiting";
        RefusalMemorySeconds "refusal_memory_seconds": AtLeast { default: 600, most: WEEK },
            "How long a request that you refused is refused again without asking";
        LockOnScreenLock "lock_on_screen_lock": Protects(true), "Lock while the screen is locked";
        LockOnSleep "lock_on_sleep": Protects(true), "Lock when the computer sleeps";
        LockAfterIdleMinutes "lock_after_idle_minutes": Period { most: WEEK / 60 },
            "Lock after this many idle minutes; 0 is never";
        StartLocked "start_locked": Protects(false), "Start locked";
        KeepReadsDays "keep_reads_days": AtLeast { default: 30, most: CENTURY },
            "How long the record of what agents read is kept";
        KeepChangesDays "keep_changes_days": AtLeast { default: 365, most: CENTURY },
            "How long the record of what agents changed is kept";
        KeepOperationsDays "keep_operations_days": AtLeast { default: 30, most: CENTURY },
            "How long a change can be undone";
    }
}

impl Key {
    pub(crate) fn help(self) -> &'static str {
        CONSTRAINTS[self as usize].1
    }
}

impl Word for Key {
    fn word(self) -> &'static str {
        CONSTRAINTS[self as usize].0
    }
}
