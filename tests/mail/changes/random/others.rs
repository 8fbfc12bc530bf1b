//! What happens behind the agents' backs.

use bridge::Flag;

use super::*;

const COMMANDS: [&str; 12] = [
    "UID MOVE",
    "UID MOVE",
    "UID COPY",
    "UID STORE",
    "UID EXPUNGE",
    "UID SEARCH",
    "UID FETCH",
    "SELECT",
    "NOOP",
    "APPEND",
    "RENAME",
    "DELETE",
];

impl Run {
    pub async fn interfere(&mut self) {
        let Some(message) = self.choose(1, |_| true).pop() else { return };
        let place = self.pick(&["Trash", "Trash", "Spam", "Archive", FOLDERS[0], FOLDERS[2]]);
        let what = match self.rng.u32(..100) {
            0..30 => self.over_imap(&message, place).await,
            30..50 => self.in_proton(&message, place),
            50..65 => {
                self.poll();
                "poll"
            }
            _ => return,
        };
        self.is_disturbed = true;
        self.count(format!("others: {what}"));
    }

    /// Lays faults for the next call, now and then.
    pub fn spoil_line(&mut self) -> bool {
        if !self.is_disturbed || self.rng.u32(..4) > 0 {
            return false;
        }
        for _ in 0..3 {
            let (command, skip) = (self.pick(&COMMANDS).to_owned(), self.rng.usize(..4) / 3);
            let when = self.pick(&[When::Before, When::After, When::Midway]);
            self.world.bridge.fault(Fault {
                protocol: Protocol::Imap,
                command,
                skip,
                when,
                action: Action::Drop,
            });
        }
        let command = self.pick(&["MAIL", "DATA", ".", "."]).to_owned();
        let when = self.pick(&[When::Before, When::After]);
        self.world.bridge.fault(Fault {
            protocol: Protocol::Smtp,
            command,
            skip: 0,
            when,
            action: Action::Drop,
        });
        self.count("others: bad line");
        true
    }

    async fn over_imap(&mut self, message: &ServerMessage, place: &str) -> &'static str {
        let (label, on) = (self.pick(&LABELS), self.rng.bool());
        let what = self.pick(&[
            "IMAP move",
            "IMAP move",
            "IMAP move",
            "IMAP copy",
            "IMAP label",
            "IMAP flag",
            "IMAP expunge",
        ]);
        let mut imap = match self.other.take().filter(|imap| !imap.is_broken()) {
            Some(imap) => imap,
            None => self.world.other_program("INBOX").await,
        };
        let acted = async {
            imap.select(message.location.as_deref().unwrap_or("All Mail")).await?;
            let uids = imap.message_id_uids(&message.message_id).await?;
            match what {
                "IMAP move" => imap.move_to(&uids, place).await.map(drop),
                "IMAP copy" => imap.copy_to(&uids, place).await.map(drop),
                "IMAP label" => imap.copy_to(&uids, label).await.map(drop),
                "IMAP flag" => imap.store(&uids, Flag::Flagged, on).await,
                _ => imap.expunge(&uids).await,
            }
        };
        let acted = acted.await;
        self.other = Some(imap);
        // Bridge shows late what a copy leaves, and what was destroyed.
        if what == "IMAP copy" || !self.server().contains_key(&message.id) {
            self.late.insert(message.id.clone());
        }
        if acted.is_ok() { what } else { "IMAP refused" }
    }

    fn in_proton(&mut self, message: &ServerMessage, place: &str) -> &'static str {
        let (label, on, choice) = (self.pick(&LABELS), self.rng.bool(), self.rng.u32(..10));
        let (bridge, id) = (&self.world.bridge, &message.id);
        match choice {
            0..3 => bridge.remote_move(id, place),
            3..5 => bridge.remote_move(id, "INBOX"),
            5..7 => bridge.remote_label(id, label, on),
            7 => bridge.remote_star(id, on),
            8 => bridge.remote_seen(id, on),
            _ => bridge.remote_delete(id),
        };
        self.late.insert(id.clone());
        "Proton app"
    }
}
