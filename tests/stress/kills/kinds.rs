//! Every kind of change, with what has to be there before it.

use serde_json::{Value, json};

use super::scene::Scene;

pub type Arguments = fn(&Scene) -> Value;

#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    pub tool: &'static str,
    pub arguments: Arguments,
    /// The calls that come first, undisturbed.
    pub first: [Option<(&'static str, Arguments)>; 2],
    /// Where the case's mail lies, and how much of it.
    pub mail: (&'static str, usize),
    pub twists: &'static [Twist],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    /// The call sets up a job or rule, and the change is its run.
    Later,
    /// The owner answers only after the restart.
    Pending,
    /// After the restart the agent takes the change back, and does not repeat it.
    TakenBack,
    /// Bridge is still at work on a write when the next host starts.
    SlowBridge,
    /// Proton has taken the labels off what was trashed.
    Stripped,
    /// Sends wait for this many seconds.
    Delay(u32),
}

fn call(tool: &'static str, arguments: Arguments) -> Kind {
    Kind { name: tool, tool, arguments, first: [None; 2], mail: ("INBOX", 2), twists: &[] }
}

impl Kind {
    fn named(self, name: &'static str, twists: &'static [Twist]) -> Self {
        Self { name, twists, ..self }
    }

    fn after(mut self, tool: &'static str, arguments: Arguments) -> Self {
        *self.first.iter_mut().find(|call| call.is_none()).unwrap() = Some((tool, arguments));
        self
    }

    fn within(self, mailbox: &'static str) -> Self {
        Self { mail: (mailbox, self.mail.1), ..self }
    }

    pub fn has(&self, twist: Twist) -> bool {
        self.twists.contains(&twist)
    }
}

/// The slowest come first, so that a run does not end by waiting for one.
pub fn all() -> Vec<Kind> {
    [automation(), organizing(), writing(), transfer()].concat()
}

fn automation() -> Vec<Kind> {
    use Twist::*;
    let soon = |scene: &Scene| with(letter(scene), json!({"at": scene.soon}));
    let some_day = |scene: &Scene| with(letter(scene), json!({"at": scene.some_day}));
    let rule = |_: &Scene| {
        let filing = json!({"move_to": "Folders/Work", "labels": ["Blue"], "read": true});
        with(filing, json!({"name": "news", "query": "subject:News is:unread"}))
    };
    let search = |_: &Scene| json!({"name": "news", "query": "subject:News"});
    let webhook = |scene: &Scene| json!({"url": scene.receiver_url()});
    vec![
        call("jobs_send", soon).named("a delayed job's send", &[Later, Delay(1)]),
        call("jobs_send", soon).named("a job's send", &[Later]),
        call("jobs_snooze", |scene| json!({"ids": scene.ids, "at": scene.soon}))
            .named("a snooze's end", &[Later]),
        call("jobs_remind", |scene| json!({"id": scene.ids[1], "at": scene.soon}))
            .named("a reminder", &[Later])
            .within("Archive"),
        call("rules_create", rule).named("a rule's run", &[Later]),
        call("jobs_send", some_day),
        call("jobs_snooze", |scene| json!({"ids": scene.ids, "at": scene.some_day})),
        call("jobs_remind", |scene| json!({"id": scene.ids[0], "at": scene.some_day})),
        call("jobs_cancel", |scene| made(scene, "job")).after("jobs_send", some_day),
        call("rules_create", rule),
        call("rules_delete", |scene| made(scene, "rule")).after("rules_create", rule),
        call("saved_searches_create", search),
        call("saved_searches_delete", |scene| made(scene, "search"))
            .after("saved_searches_create", search),
        call("webhooks_create", webhook),
        call("webhooks_delete", |scene| made(scene, "webhook")).after("webhooks_create", webhook),
    ]
}

fn organizing() -> Vec<Kind> {
    use Twist::*;
    let ids = |scene: &Scene| json!({"ids": scene.ids});
    let labels = |scene: &Scene| json!({"ids": scene.ids, "add": ["Blue"], "remove": ["Red"]});
    let delete = |_: &Scene| json!({"mailbox": "Folders/Work"});
    let subscribe = |_: &Scene| json!({"mailbox": "Folders/Work"});
    vec![
        Kind { mail: ("INBOX", 502), ..call("messages_trash", ids).named("two batches", &[]) },
        call("messages_trash", ids).named("trashing on a slow Bridge", &[SlowBridge]),
        call("messages_trash", ids).named("trashing, taken back", &[TakenBack]),
        call("messages_trash", ids),
        call(
            "messages_set_flags",
            |scene| json!({"ids": scene.ids, "read": false, "starred": true}),
        ),
        call("messages_move", |scene| json!({"ids": scene.ids, "to": "Folders/Work"})),
        call("messages_archive", |_| json!({"query": "in:inbox"})),
        call("messages_restore", ids)
            .named("messages_restore", &[Stripped])
            .after("messages_trash", ids),
        call("messages_mark_spam", ids),
        call("messages_not_spam", ids).within("Spam"),
        call("messages_mark_deleted", ids).within("Trash"),
        call("messages_expunge", ids).within("Spam"),
        call("mailboxes_empty", |_| json!({"mailbox": "Trash"})).within("Trash"),
        call("labels_apply", labels),
        call("labels_apply", labels).named("labelling, taken back", &[TakenBack]),
        call("mailboxes_create", |_| json!({"name": "Folders/New/Inner"})),
        call("mailboxes_rename", |_| json!({"mailbox": "Folders/Work", "to": "New"}))
            .within("Folders/Work"),
        call("mailboxes_delete", delete).within("Folders/Work"),
        call("mailboxes_delete", |_| json!({"mailbox": "Labels/Red"}))
            .named("deleting a label", &[]),
        call("mailboxes_subscribe", subscribe).after(
            "mailboxes_subscribe",
            |_| json!({"mailbox": "Folders/Work", "subscribed": false}),
        ),
        call("operations_undo", operation)
            .named("operations_undo", &[Stripped])
            .after("messages_trash", ids),
        call("operations_undo", operation)
            .named("undoing a folder's deletion", &[])
            .within("Folders/Work")
            .after("mailboxes_delete", delete),
    ]
}

fn writing() -> Vec<Kind> {
    use Twist::*;
    let to_stranger = |scene: &Scene| with(letter(scene), json!({"to": ["new@example.net"]}));
    let drafts = |scene: &Scene| json!({"ids": Vec::from_iter(scene.results.iter().map(|draft| &draft["id"]))});
    vec![
        call("mail_send", letter),
        call("mail_send", letter).named("a delayed send", &[Delay(1)]),
        call("mail_send", to_stranger).named("an Ask, approved", &[]),
        call("mail_send", to_stranger).named("an Ask, pending", &[Pending]),
        call("mail_reply", |scene| json!({"id": scene.ids[0], "body": scene.words()})),
        call(
            "mail_forward",
            |scene| json!({"id": scene.ids[0], "to": ["ann@example.org"], "body": scene.words()}),
        ),
        call("mail_unsubscribe", |scene| json!({"ids": scene.ids})),
        call("operations_cancel", operation)
            .named("operations_cancel", &[Delay(600)])
            .after("mail_send", letter),
        call("drafts_create", letter),
        call("drafts_update", |scene| with(made(scene, "id"), json!({"subject": "Better"})))
            .after("drafts_create", letter),
        call("drafts_delete", drafts).after("drafts_create", letter),
        call("drafts_send", drafts)
            .after("drafts_create", letter)
            .after("drafts_create", |scene| with(letter(scene), json!({"subject": "Second"}))),
    ]
}

fn transfer() -> Vec<Kind> {
    let export = |scene: &Scene| json!({"ids": scene.ids, "path": scene.files().join("out")});
    vec![
        call("imports_eml", |scene| json!({"path": scene.files().join("in"), "mailbox": "Archive"})),
        call("imports_mbox", |scene| {
            json!({"path": scene.files().join("in.mbox"), "mailbox": "Archive"})
        }),
        call("exports_messages", export),
        call("exports_messages", |scene| {
            json!({"ids": scene.ids, "path": scene.files().join("out/all.mbox"), "format": "mbox"})
        })
        .named("exporting an mbox", &[]),
        call("exports_attachment", |scene| {
            json!({"id": format!("{}.1", scene.ids[0]), "path": scene.files().join("out")})
        }),
    ]
}

fn letter(scene: &Scene) -> Value {
    json!({"to": ["ann@example.org"], "subject": "Plans", "body": scene.words()})
}

fn operation(scene: &Scene) -> Value {
    json!({"operation": scene.results[0]["operation"]})
}

/// The id of what the first call made.
fn made(scene: &Scene, field: &str) -> Value {
    json!({"id": scene.results[0][field].as_str().unwrap()})
}

fn with(mut arguments: Value, mut more: Value) -> Value {
    arguments.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    arguments
}
