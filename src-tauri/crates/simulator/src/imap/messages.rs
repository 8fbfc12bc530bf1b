//! The commands on the selected mailbox. Each acts on the snapshot, which catches up only afterwards.

use super::{
    Failure, Outcome, Session,
    command::MessageCommand,
    fetch::{self, Item},
    set::{Set, sorted},
    snapshot::Removals,
    snapshot_of,
    text::decode_name,
};
use crate::state::{BoxId, Change, Flags};

/// Of every so many FETCH responses the first is sent last, as Bridge's come in any order.
const REORDER: usize = 8;

impl Session {
    pub(super) async fn message_command(&mut self, command: MessageCommand) -> Outcome {
        let read_only = snapshot_of(&mut self.selected)?.read_only;
        match command {
            MessageCommand::Check => {
                return self.catch_up(Removals::Report).map(|()| "CHECK".into());
            }
            MessageCommand::Close | MessageCommand::Unselect => {
                let closes = matches!(command, MessageCommand::Close);
                if closes && !read_only {
                    self.expunge(None)?;
                }
                self.unselect();
                return Ok(if closes { "CLOSE" } else { "UNSELECT" }.into());
            }
            MessageCommand::Fetch { set, items } => self.fetch(&set, &items).await?,
            MessageCommand::Search(query) => {
                let response = query.run(&snapshot_of(&mut self.selected)?.entries).await?;
                self.wire.send(response);
            }
            _ if read_only => return Err("the mailbox is read-only".into()),
            MessageCommand::Store { set, change, flags, silent } => {
                self.store(&set, change, &flags, silent)?
            }
            MessageCommand::Expunge(set) => {
                self.expunge(set.as_ref())?;
                return self.catch_up(Removals::Report).map(|()| "EXPUNGE".into());
            }
            MessageCommand::Copy { set, name } => {
                let code =
                    self.transfer(&set, &name, false)?.map(|code| code + " ").unwrap_or_default();
                return self.catch_up(Removals::HoldBack).map(|()| code + &self.completed());
            }
            MessageCommand::Move { set, name } => {
                if let Some(code) = self.transfer(&set, &name, true)? {
                    self.wire.send(format!("* OK {code}"));
                }
                return self.catch_up(Removals::Report).map(|()| self.completed());
            }
        }
        self.catch_up(Removals::HoldBack)?;
        let code =
            if snapshot_of(&mut self.selected)?.is_stale() { "[EXPUNGEISSUED] " } else { "" };
        Ok(format!("{code}{}", self.completed()))
    }

    /// One message that cannot be answered fails the command, after the answers before it.
    async fn fetch(&mut self, set: &Set, items: &[Item]) -> Result<(), Failure> {
        let positions = set.positions(&snapshot_of(&mut self.selected)?.entries)?;
        for group in positions.chunks(REORDER) {
            let mut responses = Vec::new();
            let result = group.iter().try_for_each(|&position| {
                self.fetch_one(position, items).map(|one| responses.push(one))
            });
            let late = responses.len().min(1);
            responses.rotate_left(late);
            responses.into_iter().for_each(|response| self.wire.send(response));
            result?;
            self.wire.flush_if_full().await?;
        }
        Ok(())
    }

    fn fetch_one(&mut self, position: usize, items: &[Item]) -> Result<Vec<u8>, Failure> {
        let selected = snapshot_of(&mut self.selected)?;
        let entry = &mut selected.entries[position];
        let marks = !selected.read_only
            && !entry.flags.has(Flags::SEEN)
            && items.iter().any(Item::marks_seen);
        if marks {
            entry.flags.set(Flags::SEEN, true);
        }
        let adds_flags = marks && !items.iter().any(|item| matches!(item, Item::Flags));
        let response = fetch::response(
            position,
            entry,
            items.iter().chain(adds_flags.then_some(&Item::Flags)),
        );
        if marks {
            let (key, mailbox) = (entry.message.key, selected.mailbox);
            self.access(|access| {
                access.store(&[key], mailbox, Change::Add, &Flags::of(Flags::SEEN));
                Ok(())
            })?;
        }
        Ok(response?)
    }

    fn store(
        &mut self,
        set: &Set,
        change: Change,
        flags: &Flags,
        silent: bool,
    ) -> Result<(), Failure> {
        let selected = snapshot_of(&mut self.selected)?;
        let positions = set.positions(&selected.entries)?;
        let uids: Vec<_> =
            positions.iter().map(|&position| selected.entries[position].uid).collect();
        let (keys, mailbox) = (selected.keys(&positions), selected.mailbox);
        let earlier = self.access(|access| {
            access.store(&keys, mailbox, change, flags);
            Ok(access.tables.updates(access.session))
        })?;
        let selected = snapshot_of(&mut self.selected)?;
        selected.catch_up(earlier, Removals::HoldBack, &mut self.wire);
        for uid in uids {
            let Some(position) = selected.position(uid) else { continue };
            let entry = &mut selected.entries[position];
            let changed = entry.flags.changed(change, flags);
            if changed != entry.flags && !silent {
                let uid = if set.by_uid { format!(" UID {uid}") } else { String::new() };
                self.wire.send(format!("* {} FETCH ({changed}{uid})", position + 1));
            }
            entry.flags = changed;
        }
        Ok(())
    }

    fn expunge(&mut self, set: Option<&Set>) -> Result<(), Failure> {
        let selected = snapshot_of(&mut self.selected)?;
        let mut positions = match set {
            Some(set) => set.positions(&selected.entries)?,
            None => (0..selected.entries.len()).collect(),
        };
        positions.retain(|&position| selected.entries[position].flags.has(Flags::DELETED));
        let (keys, mailbox) = (selected.keys(&positions), selected.mailbox);
        self.access(|access| access.expunge(&keys, mailbox))
    }

    /// Copies or moves, and returns the COPYUID code if anything arrived.
    fn transfer(&mut self, set: &Set, name: &str, moves: bool) -> Result<Option<String>, Failure> {
        let selected = snapshot_of(&mut self.selected)?;
        let positions = set.positions(&selected.entries)?;
        let old_uids = positions.iter().map(|&position| selected.entries[position].uid).collect();
        let (keys, source) = (selected.keys(&positions), selected.mailbox);
        self.access(|access| {
            let (target, validity) = access.target(&decode_name(name)?)?;
            let new_uids = match source {
                _ if keys.is_empty() => Vec::new(),
                BoxId::Recovered => return Err("operation not allowed".into()),
                _ if moves => access.relocate(&keys, source, target)?,
                _ => access.copy(&keys, target)?,
            };
            Ok((!new_uids.is_empty())
                .then(|| format!("[COPYUID {validity} {} {}]", sorted(old_uids), sorted(new_uids))))
        })
    }
}
