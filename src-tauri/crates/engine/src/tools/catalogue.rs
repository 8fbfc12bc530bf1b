//! Every tool, declared once.

use std::collections::HashSet;
use std::sync::LazyLock;

use futures_util::future::BoxFuture;
use model::plan::Work;
use model::{Action, Code, Error, Hints, Result, Tool, ToolOutput, ToolSet};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::*;
use crate::object::clipped;

type Arguments = Map<String, Value>;

/// A tool, and how the gate runs it.
pub struct Entry {
    pub tool: Tool,
    /// It is not offered where policy always denies all of these. Policy judges a call by its plan alone.
    pub actions: &'static [Action],
    pub handler: Handler,
}

#[derive(Clone, Copy)]
pub enum Handler {
    Read(for<'a, 'b> fn(Arguments, &'a mut View<'b>) -> BoxFuture<'a, Result<Reply>>),
    Change(for<'a, 'b> fn(Arguments, &'a mut View<'b>) -> BoxFuture<'a, Result<Work>>),
    Control(for<'a, 'b> fn(Arguments, &'a Control<'b>) -> BoxFuture<'a, Result<ToolOutput>>),
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    use Action::{Automate, Delete, DeleteMailbox, Draft, Organize, Send, Unsubscribe};
    vec![
        manage::<accounts::List>("accounts_list", &[Action::Read]),
        manage::<accounts::Health>("accounts_health", &[]),
        read::<mailboxes::List>("mailboxes_list"),
        change::<mailboxes::Create>("mailboxes_create", &[Organize]),
        change::<mailboxes::Rename>("mailboxes_rename", &[Organize]),
        change::<mailboxes::Delete>("mailboxes_delete", &[DeleteMailbox]),
        change::<delete::Empty>("mailboxes_empty", &[Delete]),
        change::<organize::Label>("labels_apply", &[Organize]),
        read::<list::List>("messages_list"),
        read::<list::Search>("messages_search"),
        read::<get::Get>("messages_get"),
        read::<digest::Digest>("messages_digest"),
        read::<conversations::Get>("conversations_get"),
        read::<attachments::Get>("attachments_get"),
        read::<stats::Get>("stats_get"),
        change::<organize::SetFlags>("messages_set_flags", &[Organize]),
        change::<organize::Move>("messages_move", &[Organize]),
        change::<organize::Archive>("messages_archive", &[Organize]),
        change::<organize::Trash>("messages_trash", &[Organize]),
        change::<organize::Restore>("messages_restore", &[Organize]),
        change::<organize::MarkSpam>("messages_mark_spam", &[Organize]),
        change::<organize::NotSpam>("messages_not_spam", &[Organize]),
        change::<delete::Expunge>("messages_expunge", &[Delete]),
        change::<drafts::Create>("drafts_create", &[Draft]),
        change::<drafts::Update>("drafts_update", &[Draft]),
        change::<drafts::Delete>("drafts_delete", &[Draft]),
        change::<drafts::Send>("drafts_send", &[Send]),
        change::<send::Send>("mail_send", &[Send]),
        change::<send::Answer>("mail_reply", &[Send]),
        change::<send::Forward>("mail_forward", &[Send]),
        read::<send::Reconcile>("mail_reconcile"),
        change::<unsubscribe::Unsubscribe>("mail_unsubscribe", &[Unsubscribe]),
        manage::<operations::Report>("operations_status", &[]),
        manage::<operations::Resume>("operations_resume", &[]),
        manage::<operations::Cancel>("operations_cancel", &[]).writing(),
        change::<operations::Undo>("operations_undo", &[Organize, Draft]),
        change::<imports::Eml>("imports_eml", &[Action::Import]).of(ToolSet::Transfer),
        change::<imports::Mbox>("imports_mbox", &[Action::Import]).of(ToolSet::Transfer),
        change::<exports::Messages>("exports_messages", &[Action::Export]).of(ToolSet::Transfer),
        change::<exports::Attachment>("exports_attachment", &[Action::Export])
            .of(ToolSet::Transfer),
        read::<events::List>("events_list").of(ToolSet::Automation),
        change::<jobs::Send>("jobs_send", &[Send]).of(ToolSet::Automation),
        change::<jobs::Snooze>("jobs_snooze", &[Automate]).of(ToolSet::Automation),
        change::<jobs::Remind>("jobs_remind", &[Automate]).of(ToolSet::Automation),
        manage::<jobs::List>("jobs_list", &[]).of(ToolSet::Automation),
        manage::<jobs::End>("jobs_cancel", &[]).writing().of(ToolSet::Automation),
        change::<rules::Create>("rules_create", &[Automate]).of(ToolSet::Automation),
        manage::<rules::List>("rules_list", &[]).of(ToolSet::Automation),
        manage::<rules::End>("rules_delete", &[]).writing().of(ToolSet::Automation),
        change::<searches::Create>("saved_searches_create", &[Automate]).of(ToolSet::Automation),
        read::<searches::Run>("saved_searches_run").of(ToolSet::Automation),
        manage::<searches::List>("saved_searches_list", &[]).of(ToolSet::Automation),
        manage::<searches::End>("saved_searches_delete", &[]).writing().of(ToolSet::Automation),
        change::<webhooks::Create>("webhooks_create", &[Automate]).of(ToolSet::Automation),
        manage::<webhooks::List>("webhooks_list", &[]).of(ToolSet::Automation),
        manage::<webhooks::End>("webhooks_delete", &[]).writing().of(ToolSet::Automation),
        read::<accounts::Capabilities>("accounts_capabilities").of(ToolSet::Advanced),
        read::<accounts::Sync>("accounts_sync").of(ToolSet::Advanced),
        change::<mailboxes::Subscribe>("mailboxes_subscribe", &[Organize]).of(ToolSet::Advanced),
        change::<delete::MarkDeleted>("messages_mark_deleted", &[Delete]).of(ToolSet::Advanced),
    ]
});

pub fn entries() -> &'static [Entry] {
    &ENTRIES
}

/// Every tool, in its fixed order.
pub fn catalogue() -> &'static [Tool] {
    static TOOLS: LazyLock<Vec<Tool>> =
        LazyLock::new(|| ENTRIES.iter().map(|entry| entry.tool.clone()).collect());
    &TOOLS
}

pub fn entry(name: &str) -> Result<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.tool.name == name).ok_or_else(|| {
        let name = clipped(name, 60);
        let advice = match nearest(&name)[..] {
            [] => "list the tools again".to_owned(),
            ref names => format!("the nearest: {}", names.join(", ")),
        };
        Error::new(Code::UnknownTool, format!("There is no tool {name:?}; {advice}."))
    })
}

/// The first few of the tools that share the most words with a guessed name.
fn nearest(guess: &str) -> Vec<&'static str> {
    let words = |name: &str| -> HashSet<String> {
        let words = name.split(|letter: char| !letter.is_alphanumeric());
        words
            .map(|word| word.to_lowercase().trim_end_matches('s').replace("email", "mail"))
            .collect()
    };
    let guessed = words(guess);
    let shared = |name: &str| words(name).intersection(&guessed).count();
    let names = ENTRIES.iter().map(|entry| entry.tool.name);
    let most = names.clone().map(shared).max().filter(|most| *most > 0);
    names.filter(|name| Some(shared(name)) == most).take(6).collect()
}

const READING: Hints =
    Hints { read_only: true, destructive: false, idempotent: true, open_world: false };

fn read<T: Read>(name: &'static str) -> Entry {
    let handler = Handler::Read(|arguments, view| {
        Box::pin(async move { parse::<T>(arguments)?.read(view).await })
    });
    Entry {
        tool: schema::tool::<T>(name, READING, &["account"]),
        actions: &[Action::Read],
        handler,
    }
}

fn change<T: Change>(name: &'static str, actions: &'static [Action]) -> Entry {
    let open_world = matches!(actions, [Action::Send | Action::Unsubscribe]);
    let destructive = open_world || matches!(actions, [Action::Delete | Action::DeleteMailbox]);
    let hints = Hints {
        read_only: false,
        destructive,
        idempotent: actions == [Action::Organize],
        open_world,
    };
    let handler = Handler::Change(|arguments, view| {
        Box::pin(async move { parse::<T>(arguments)?.plan(view).await })
    });
    Entry { tool: schema::tool::<T>(name, hints, &["dry_run", "account"]), actions, handler }
}

fn manage<T: Manage>(name: &'static str, actions: &'static [Action]) -> Entry {
    let handler = Handler::Control(|arguments, control| {
        Box::pin(async move { parse::<T>(arguments)?.run(control).await })
    });
    Entry { tool: schema::tool::<T>(name, READING, &[]), actions, handler }
}

impl Entry {
    fn of(mut self, set: ToolSet) -> Self {
        self.tool.set = set;
        self
    }

    fn writing(mut self) -> Self {
        self.tool.hints.read_only = false;
        self
    }
}

fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    serde_json::from_value(arguments.into()).map_err(|cause| {
        Error::invalid(format!("The arguments do not fit ({cause}); see the tool's schema."))
    })
}
