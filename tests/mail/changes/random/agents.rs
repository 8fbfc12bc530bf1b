//! What the agents do, and what must hold afterwards.

use std::time::Duration;

use model::Code;

use super::*;

/// One call, and what it may do.
#[derive(Clone, Default)]
struct Call {
    tool: &'static str,
    arguments: Value,
    /// The only messages that may change.
    named: BTreeSet<String>,
    destroys: bool,
}

/// One call that has been made.
#[derive(Clone)]
pub struct Past {
    agent: &'static str,
    call: Call,
    result: Value,
    before: Server,
    after: Server,
    late: BTreeSet<String>,
}

impl Past {
    /// The messages that it was about, and that Bridge showed truthfully.
    fn sure(&self) -> impl Iterator<Item = &ServerMessage> {
        self.call.named.difference(&self.late).filter_map(|id| self.before.get(id))
    }
}

impl Run {
    pub async fn operate(&mut self) {
        let agent = self.pick(&AGENTS);
        match self.rng.u32(..100) {
            0..62 => self.file(agent).await,
            62..77 => self.undo().await,
            77..82 => self.destroy(agent).await,
            82..86 => self.change_mailbox(agent).await,
            86..93 => self.draft(agent).await,
            _ => self.send(agent).await,
        }
    }

    /// Makes a call, now and then from both agents at once, and checks what holds for every call.
    async fn make(&mut self, agent: &'static str, call: &Call, twice: bool) -> Past {
        self.spoil_line();
        let before = self.server();
        let answer = async |agent| match self
            .world
            .call_as(agent, call.tool, call.arguments.clone())
            .await
        {
            Ok(result) => result,
            Err(error) => json!({"status": "error", "error": error.code, "message": error.message}),
        };
        let result = if twice {
            let rival = AGENTS[usize::from(agent == AGENT)];
            let (first, second) = tokio::join!(answer(agent), answer(rival));
            json!({"status": "raced", "results": [first, second]})
        } else {
            answer(agent).await
        };
        self.world.bridge.clear_faults();
        let (after, said) =
            (self.server(), format!("{} {} gave {result}", call.tool, call.arguments));
        assert!(!result.to_string().contains(&json!(Code::Internal).to_string()), "{said}");
        for (id, was) in &before {
            match after.get(id) {
                now if !call.named.contains(id) => assert_eq!(now, Some(was), "{said}"),
                _ if call.destroys => {}
                None => panic!("{said}, and destroyed {was:?}"),
                Some(now) => assert!(
                    now.location.is_some() || was.location.is_none(),
                    "{said}, and stranded {was:?}"
                ),
            }
        }
        if said.contains("may or may not") {
            self.late.extend(call.named.iter().cloned());
            self.count("ended: in doubt");
        }
        self.count(format!("calls: {}", call.tool));
        self.count(format!("ended: {}", result["status"].as_str().unwrap()));
        let past =
            Past { agent, call: call.clone(), result, before, after, late: self.late.clone() };
        if past.result["operation"].is_string()
            && past.before != past.after
            && !call.destroys
            && !call.tool.ends_with("send")
        {
            self.undoable.insert(0, past.clone());
            self.undoable.truncate(4);
        }
        past
    }

    fn about(
        &mut self,
        tool: &'static str,
        mut arguments: Value,
        messages: &[ServerMessage],
        may_search: bool,
    ) -> Call {
        if may_search && self.rng.u32(..3) == 0 {
            let terms: Vec<_> =
                messages.iter().map(|message| format!("subject:{}", message.subject)).collect();
            arguments["query"] = format!("in:anywhere ({})", terms.join(" OR ")).into();
        } else {
            arguments["ids"] = messages.iter().map(|message| &*self.ids[&message.id]).collect();
        }
        // A query also finds a draft's sent copy, which has the same subject.
        let subjects: Vec<_> = messages.iter().map(|message| &message.subject).collect();
        let named =
            self.server().into_values().filter(|message| subjects.contains(&&message.subject));
        Call { tool, arguments, named: named.map(|message| message.id).collect(), destroys: false }
    }

    async fn file(&mut self, agent: &'static str) {
        let (on, label) = (self.rng.bool(), self.pick(&LABELS));
        let to = self.pick(&["INBOX", "INBOX", FOLDERS[0], FOLDERS[1], FOLDERS[2]]);
        let (tool, arguments, from, to) = match self.rng.u32(..13) {
            0 => ("messages_set_flags", json!({"read": on}), None, None),
            1 => ("messages_set_flags", json!({"read": !on, "starred": on}), None, None),
            2 | 3 => {
                ("labels_apply", json!({if on { "add" } else { "remove" }: [label]}), None, None)
            }
            4..7 => ("messages_move", json!({"to": to}), None, Some(to)),
            7 => ("messages_archive", json!({}), None, Some("Archive")),
            8 | 9 => ("messages_trash", json!({}), None, Some("Trash")),
            10 => ("messages_mark_spam", json!({}), None, Some("Spam")),
            11 => ("messages_restore", json!({}), Some("Trash"), None),
            _ => ("messages_not_spam", json!({}), Some("Spam"), None),
        };
        let messages = self.choose(4, |location| from.is_none_or(|from| from == location));
        if messages.is_empty() {
            return Box::pin(self.operate()).await;
        }
        let is_met = |message: &ServerMessage| {
            let location = message.location.as_deref();
            to.is_none_or(|to| location == Some(to))
                && from.is_none_or(|from| location != Some(from))
                && arguments["read"].as_bool().is_none_or(|read| read == message.seen)
                && arguments["starred"].as_bool().is_none_or(|starred| starred == message.starred)
                && (tool != "labels_apply" || message.labels.iter().any(|has| has == label) == on)
        };
        let call = self.about(tool, arguments.clone(), &messages, from.is_none());
        if self.rng.u32(..12) == 0 {
            self.make(agent, &call, true).await;
            return;
        }
        // An agent retries after a failure, and sometimes for no reason.
        for _ in 0..2 {
            let past = self.make(agent, &call, false).await;
            let (result, mut changed) = (&past.result, 0);
            let said = format!("{tool} {} gave {result}", call.arguments);
            for was in past.sure().filter(|was| self.ids.contains_key(&was.id)) {
                let now = &past.after[&was.id];
                if result["status"] == "error" {
                    assert_eq!(now, was, "{said}");
                } else if !failed(result).contains(&&*self.ids[&was.id]) {
                    assert!(is_met(now), "{said}: {now:?}");
                    changed += u64::from(now != was);
                } else if !said.contains("may or may not") {
                    assert!(now == was || !is_met(now), "{said}: {now:?}");
                }
            }
            if past.sure().count() == messages.len() && call.named.len() == messages.len() {
                assert_eq!(result["changed"].as_u64().unwrap_or(0), changed, "{said}");
                self.count("checked: exact results");
            }
            let is_refused = result["failed"].as_array().is_some_and(|reasons| {
                reasons.iter().all(|reason| reason["error"] == "unsupported_semantics")
            });
            assert!(self.is_disturbed || result["status"] == "done" || is_refused, "{said}");
            if from.is_some() || is_refused || result["status"] == "done" && self.rng.u32(..10) > 0
            {
                break;
            }
        }
    }

    async fn undo(&mut self) {
        if self.undoable.is_empty() {
            return Box::pin(self.operate()).await;
        }
        let place = self.rng.usize(..self.undoable.len()) * usize::from(self.rng.bool());
        let first = self.undoable.remove(place);
        let is_about_mailbox = first.call.tool.starts_with("mailboxes");
        let mut named = first.call.named.clone();
        named.extend(first.after.keys().filter(|id| !first.before.contains_key(*id)).cloned());
        if is_about_mailbox {
            self.poll();
            named.extend(self.server().into_keys());
        }
        let arguments = json!({"operation": first.result["operation"]});
        let call = Call { tool: "operations_undo", arguments, named, destroys: false };
        let undo = self.make(first.agent, &call, false).await;
        // Its own undo would rename or delete mailboxes without the poll above.
        self.undoable.retain(|past| !is_about_mailbox || past.result != undo.result);
        let said = format!(
            "undoing {} {}, which gave {}, gave {}",
            first.call.tool, first.call.arguments, first.result, undo.result
        );
        for was in first.sure().filter(|was| !undo.late.contains(&was.id)) {
            let (Some(left), Some(found), Some(id)) =
                (first.after.get(&was.id), undo.before.get(&was.id), self.ids.get(&was.id))
            else {
                continue;
            };
            let (now, is_named) = (&undo.after[&was.id], failed(&undo.result).contains(&&**id));
            if found == left
                && was.location.is_some()
                && !is_named
                && undo.result["error"].is_null()
            {
                assert_eq!(now, was, "{said}");
                self.count("checked: messages restored");
            } else if found.location != left.location
                && was.location != left.location
                && !is_about_mailbox
            {
                assert_eq!(now, found, "{said}");
                self.count("checked: messages left alone");
            }
        }
    }

    async fn destroy(&mut self, agent: &'static str) {
        let bin = self.pick(&["Trash", "Spam"]);
        let messages = self.choose(3, |location| location == bin);
        let mut call = if messages.is_empty() || self.rng.u32(..6) == 0 {
            let inside = self
                .server()
                .into_values()
                .filter(|message| message.location.as_deref() == Some(bin));
            let named = inside.map(|message| message.id).chain(self.late.clone()).collect();
            Call {
                tool: "mailboxes_empty",
                arguments: json!({"mailbox": bin}),
                named,
                destroys: true,
            }
        } else {
            self.about("messages_expunge", json!({}), &messages, false)
        };
        call.destroys = true;
        let past = self.make(agent, &call, false).await;
        let said = format!("{} {} gave {}", call.tool, call.arguments, past.result);
        let gone = past.sure().filter(|was| !past.after.contains_key(&was.id)).count();
        if call.named.is_disjoint(&past.late) && !said.contains("may or may not") {
            assert_eq!(past.result["deleted"].as_u64().unwrap_or(0), gone as u64, "{said}");
        }
        // A star or label that Bridge did not show yet saves a message, which then stays hidden for minutes.
        for id in call.named.intersection(&past.late) {
            if past.after.get(id).is_some_and(|now| now.location.is_none()) {
                self.world.bridge.remote_delete(id);
            }
        }
        let mut survivors = past.sure().filter_map(|was| past.after.get(&was.id));
        assert!(survivors.all(|now| now.location.is_some()), "{said}");
        assert!(self.is_disturbed || past.result["status"] == "done", "{said}");
    }

    async fn change_mailbox(&mut self, agent: &'static str) {
        // Mail that Proton has put in a folder, and that Bridge does not show yet, is the race that cannot be closed.
        self.poll();
        let mailbox = self.pick(&[&FOLDERS[..], &LABELS].concat());
        let is_inside = |name: &String| name.starts_with(mailbox);
        let inside = self
            .server()
            .into_values()
            .filter(|message| message.location.iter().chain(&message.labels).any(is_inside));
        let named = inside.map(|message| message.id).collect();
        let (tool, arguments) = match self.rng.u32(..3) {
            0 => ("mailboxes_create", json!({"name": mailbox})),
            1 => ("mailboxes_delete", json!({"mailbox": mailbox})),
            _ => ("mailboxes_rename", json!({"mailbox": mailbox, "to": FOLDERS[3]})),
        };
        let past = self.make(agent, &Call { tool, arguments, named, destroys: false }, false).await;
        if tool == "mailboxes_delete" && past.result["status"] == "done" {
            let mut places =
                past.after.values().flat_map(|now| now.location.iter().chain(&now.labels));
            assert!(!places.any(is_inside), "{}", past.result);
        }
        self.is_disturbed = true;
    }

    async fn draft(&mut self, agent: &'static str) {
        let (subject, old) = (self.subject(), self.choose(1, |location| location == "Drafts"));
        let mut call =
            Call { named: old.iter().map(|draft| draft.id.clone()).collect(), ..Call::default() };
        (call.tool, call.arguments) =
            match (old.first().map(|draft| &self.ids[&draft.id]), self.rng.u32(..4)) {
                (Some(id), 0) => ("drafts_update", json!({"id": id, "subject": subject})),
                (Some(id), 1) => ("drafts_delete", json!({"ids": [id]})),
                _ => (
                    "drafts_create",
                    json!({"to": "ann@example.org", "subject": subject, "body": "Text"}),
                ),
            };
        let past = self.make(agent, &call, false).await;
        let saved: Vec<_> =
            past.after.values().filter(|message| message.subject == subject).collect();
        let said = format!("{} gave {}", call.tool, past.result);
        if let Some(id) = past.result["id"].as_str() {
            let [draft] = saved[..] else { panic!("{said}") };
            self.ids.insert(draft.id.clone(), id.to_owned());
        } else {
            assert!(saved.is_empty() || said.contains("may or may not"), "{said}");
        }
        assert!(self.is_disturbed || past.result["status"] == "done", "{said}");
    }

    async fn send(&mut self, agent: &'static str) {
        let (subject, call) = match self.choose(1, |location| location == "Drafts").pop() {
            Some(draft) => {
                (draft.subject.clone(), self.about("drafts_send", json!({}), &[draft], false))
            }
            None => {
                let subject = self.subject();
                let arguments =
                    json!({"to": "ann@example.org", "subject": subject, "body": "Text"});
                (subject, Call { tool: "mail_send", arguments, ..Call::default() })
            }
        };
        if self.is_disturbed && self.rng.u32(..6) == 0 {
            self.world.bridge.lose_next_send_answer();
        }
        let (retrier, twice) = (self.pick(&AGENTS), self.rng.u32(..6) == 0);
        let line = format!("Subject: {subject}\r\n");
        let delivered = |world: &World| {
            world
                .bridge
                .outbox()
                .iter()
                .filter(|sent| String::from_utf8_lossy(&sent.submitted).contains(&line))
                .count()
        };
        for (agent, twice) in [(agent, twice), (retrier, false)] {
            let earlier = delivered(&self.world);
            let result = self.make(agent, &call, twice).await.result;
            let allowed = match result["status"].as_str().unwrap() {
                "done" => 1..=1,
                "failed" | "error" => earlier..=earlier,
                _ => 0..=1,
            };
            assert!(allowed.contains(&delivered(&self.world)), "{} gave {result}", call.tool);
            // Bridge forgets what it sent, so that only Drawbridge can prevent a second delivery.
            self.world.bridge.skip_time(Duration::from_secs(3600));
        }
        // Bridge files the sent copy late.
        self.is_disturbed = true;
    }
}
