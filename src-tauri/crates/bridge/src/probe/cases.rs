//! The experiments, as data. Each has a message of its own.

use self::Expect::{Answered, Gone, In, Read, Sent, SentAsReply, SentWithItsId, Unlisted};
use self::Step::{
    Append, AppendBack, CopyTo, Create, Delete, Expunge, MoveTo, Rename, Send, StaleMove, Store,
    Unguarded,
};
use crate::Flag::{self, Flagged, Seen};

/// One of Bridge's own mailboxes, or a folder or label whose name the probe's token is put into.
pub type Name = &'static str;

pub const INBOX: Name = "INBOX";
pub const ALL_MAIL: Name = "All Mail";
pub const ARCHIVE: Name = "Archive";
pub const DRAFTS: Name = "Drafts";
pub const SENT: Name = "Sent";
pub const SPAM: Name = "Spam";
pub const STARRED: Name = "Starred";
pub const TRASH: Name = "Trash";

pub struct Case {
    pub capability: &'static str,
    /// Unique, and part of its message's subject.
    pub name: &'static str,
    /// Bridge hears from Proton after each round.
    pub rounds: &'static [&'static [Step]],
    pub expect: &'static [Expect],
}

/// Where a step has two mailboxes, the first is the source.
#[derive(Clone, Copy)]
pub enum Step {
    Append(Name),
    Store(Name, Flag, bool),
    MoveTo(Name, Name),
    CopyTo(Name, Name),
    Expunge(Name),
    Create(Name),
    Rename(Name, Name),
    Delete(Name),
    Send(Link),
    /// MOVE or COPY past the guards.
    Unguarded(&'static str, Name, Name),
    /// MOVE what another connection has just moved to the same place.
    StaleMove(Name, Name),
    /// APPEND the fetched message to where it is.
    AppendBack(Name),
}

/// How a sent message refers to the case's own message.
#[derive(Clone, Copy)]
pub enum Link {
    Unrelated,
    Reply,
    NamesDraft,
}

#[derive(Clone, Copy)]
pub enum Expect {
    /// Exactly here. All Mail counts only for a message that is nowhere else.
    In(&'static [Name]),
    Gone,
    Read(bool),
    Answered,
    Unlisted(Name),
    Sent,
    SentWithItsId,
    SentAsReply,
}

const fn case(
    capability: &'static str,
    name: &'static str,
    rounds: &'static [&'static [Step]],
    expect: &'static [Expect],
) -> Case {
    Case { capability, name, rounds, expect }
}

const RECEIVED: &[Step] = &[Append(INBOX)];
const DRAFTED: &[Step] = &[Append(DRAFTS)];
const ARCHIVED: &[Step] = &[Append(INBOX), MoveTo(INBOX, ARCHIVE)];
const SPAMMED: &[Step] = &[Append(INBOX), MoveTo(INBOX, SPAM)];
const TRASHED: &[Step] = &[Append(INBOX), MoveTo(INBOX, TRASH)];
const LABEL: Name = "Labels/shared";
const STAR: Step = Store(INBOX, Flagged, true);
const LABELLED: &[Step] = &[Create(LABEL), Append(INBOX), CopyTo(INBOX, LABEL)];
const LABELLED_AND_STARRED: &[Step] = &[Create(LABEL), Append(INBOX), CopyTo(INBOX, LABEL), STAR];
const NESTED: Name = "Folders/outer/Gr\u{f6}\u{df}e & \u{65e5}\u{672c}";

pub const CASES: &[Case] = &[
    case(
        "flags",
        "read and starred",
        &[RECEIVED, &[Store(INBOX, Seen, true), STAR]],
        &[In(&[INBOX, STARRED]), Read(true)],
    ),
    case(
        "flags",
        "unread and unstarred",
        &[
            &[Append(INBOX), Store(INBOX, Seen, true), STAR],
            &[Store(INBOX, Seen, false), Store(INBOX, Flagged, false)],
        ],
        &[In(&[INBOX]), Read(false)],
    ),
    case(
        "move",
        "to a folder",
        &[LABELLED_AND_STARRED, &[Create("Folders/target"), MoveTo(INBOX, "Folders/target")]],
        &[In(&["Folders/target", LABEL, STARRED])],
    ),
    case("move", "to Archive", &[ARCHIVED], &[In(&[ARCHIVE])]),
    case("move", "to Spam", &[SPAMMED], &[In(&[SPAM])]),
    case("move", "to Trash", &[TRASHED], &[In(&[TRASH])]),
    case("labels", "label added", &[LABELLED], &[In(&[INBOX, LABEL])]),
    case("labels", "label removed", &[LABELLED, &[Expunge(LABEL)]], &[In(&[INBOX])]),
    case(
        "trash_keeps_labels",
        "trashed with a label",
        &[LABELLED_AND_STARRED, &[MoveTo(INBOX, TRASH)]],
        &[In(&[TRASH, LABEL, STARRED])],
    ),
    case("restore_to_inbox", "from Trash", &[TRASHED, &[MoveTo(TRASH, INBOX)]], &[In(&[INBOX])]),
    case("restore_to_inbox", "from Spam", &[SPAMMED, &[MoveTo(SPAM, INBOX)]], &[In(&[INBOX])]),
    case("expunge", "expunged in Trash", &[TRASHED, &[Expunge(TRASH)]], &[Gone]),
    case(
        "expunge",
        "stripped and expunged",
        &[
            LABELLED_AND_STARRED,
            &[Expunge(LABEL), Store(INBOX, Flagged, false), MoveTo(INBOX, TRASH), Expunge(TRASH)],
        ],
        &[Gone],
    ),
    case(
        "mailbox_create",
        "nested folder",
        &[&[Create(NESTED), Append(INBOX), MoveTo(INBOX, NESTED)]],
        &[In(&[NESTED])],
    ),
    case(
        "mailbox_rename",
        "folder renamed",
        &[
            &[Create("Folders/old"), Append(INBOX), MoveTo(INBOX, "Folders/old")],
            &[Rename("Folders/old", "Folders/new")],
        ],
        &[In(&["Folders/new"])],
    ),
    case(
        "mailbox_rename",
        "label renamed",
        &[
            &[Create("Labels/before"), Append(INBOX), CopyTo(INBOX, "Labels/before")],
            &[Rename("Labels/before", "Labels/after")],
        ],
        &[In(&[INBOX, "Labels/after"])],
    ),
    case(
        "mailbox_delete",
        "label deleted",
        &[
            &[Create("Labels/brief"), Append(INBOX), CopyTo(INBOX, "Labels/brief")],
            &[Delete("Labels/brief")],
        ],
        &[In(&[INBOX]), Unlisted("Labels/brief")],
    ),
    case(
        "mailbox_delete",
        "emptied folder deleted",
        &[
            &[Create("Folders/emptied"), Append(INBOX), MoveTo(INBOX, "Folders/emptied")],
            &[MoveTo("Folders/emptied", ARCHIVE), Delete("Folders/emptied")],
        ],
        &[In(&[ARCHIVE]), Unlisted("Folders/emptied")],
    ),
    case("drafts", "draft saved", &[DRAFTED], &[In(&[DRAFTS])]),
    case("drafts", "draft deleted", &[DRAFTED, &[Expunge(DRAFTS)]], &[Gone]),
    case("send", "new mail", &[&[Send(Link::Unrelated)]], &[Sent]),
    case("send_threading", "reply", &[RECEIVED, &[Send(Link::Reply)]], &[SentAsReply, Answered]),
    // It looks at the mail that the case "new mail" sent.
    case("send_message_id", "new mail", &[], &[SentWithItsId]),
    case(
        "send_deletes_named_draft",
        "named draft",
        &[DRAFTED, &[Send(Link::NamesDraft)]],
        &[Sent, Gone],
    ),
    case(
        "folder_delete_keeps_mail",
        "full folder deleted",
        &[
            &[Create("Folders/full"), Append(INBOX), MoveTo(INBOX, "Folders/full")],
            &[Delete("Folders/full")],
        ],
        &[In(&[ALL_MAIL])],
    ),
    case(
        "expunge_outside_trash",
        "expunged in the inbox",
        &[RECEIVED, &[Expunge(INBOX)]],
        &[In(&[ALL_MAIL])],
    ),
    case(
        "expunge_outside_trash",
        "expunged in Spam",
        &[SPAMMED, &[Expunge(SPAM)]],
        &[In(&[ALL_MAIL])],
    ),
    case(
        "file_from_all_mail",
        "orphan filed",
        &[&[Append(INBOX), Expunge(INBOX)], &[CopyTo(ALL_MAIL, ARCHIVE)]],
        &[In(&[ARCHIVE])],
    ),
    case("move_by_kind", "to Sent", &[ARCHIVED, &[MoveTo(ARCHIVE, SENT)]], &[In(&[INBOX])]),
    case("move_by_kind", "to Drafts", &[ARCHIVED, &[MoveTo(ARCHIVE, DRAFTS)]], &[In(&[INBOX])]),
    case(
        "import_keeps_copies",
        "imported twice",
        &[&[Append(INBOX), Append(INBOX)]],
        &[In(&[INBOX, INBOX])],
    ),
    case("loss_routes", "stale move", &[RECEIVED, &[StaleMove(INBOX, TRASH)]], &[Gone]),
    case(
        "loss_routes",
        "copy then move",
        &[RECEIVED, &[CopyTo(INBOX, TRASH), Unguarded("MOVE", INBOX, TRASH)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "move within Trash",
        &[TRASHED, &[Unguarded("MOVE", TRASH, TRASH)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "copy from All Mail",
        &[TRASHED, &[Unguarded("COPY", ALL_MAIL, TRASH)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "move from All Mail",
        &[TRASHED, &[Unguarded("MOVE", ALL_MAIL, TRASH)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "copy within Trash",
        &[TRASHED, &[Unguarded("COPY", TRASH, TRASH)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "move within Drafts",
        &[DRAFTED, &[Unguarded("MOVE", DRAFTS, DRAFTS)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "copy within Drafts",
        &[DRAFTED, &[Unguarded("COPY", DRAFTS, DRAFTS)]],
        &[Gone],
    ),
    case(
        "loss_routes",
        "draft from All Mail",
        &[DRAFTED, &[Unguarded("MOVE", ALL_MAIL, DRAFTS)]],
        &[Gone],
    ),
    case("loss_routes", "appended back", &[TRASHED, &[AppendBack(TRASH)]], &[Gone]),
];
