//! CREATE, RENAME, DELETE and subscriptions.

use super::{Access, BoxId, NOT_ALLOWED, Refusal, Table, canonical, proton::api_error};

const EXISTS: &str = "a mailbox with that name already exists";
const NO_SUCH_MAILBOX: &str = "no such mailbox";

impl Access<'_> {
    /// The mailbox of this name.
    pub fn mailbox(&self, name: &str) -> Result<(BoxId, &Table), Refusal> {
        let found = self
            .tables
            .find(canonical(name))
            .and_then(|id| Some((id, self.tables.mailboxes.get(&id)?)));
        found.ok_or_else(|| NO_SUCH_MAILBOX.into())
    }

    /// The mailbox that messages are to be put in, and its UIDVALIDITY.
    pub fn target(&self, name: &str) -> Result<(BoxId, u32), Refusal> {
        self.mailbox(name)
            .map(|(id, table)| (id, table.validity))
            .map_err(|refusal| format!("[TRYCREATE] {refusal}"))
    }

    /// Creates a folder or label, and any parents that it lacks.
    pub fn create(&mut self, name: &str) -> Result<(), Refusal> {
        let name = self.check_new(name)?;
        let mut made = self.create_parents(name)?;
        made.push(self.create_one(name)?);
        self.mirror(&made);
        Ok(())
    }

    /// Renames a folder with its subfolders, or a label. Renaming INBOX empties it into a new mailbox.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), Refusal> {
        let (id, _) = self.mailbox(old)?;
        let new = self.check_new(new)?;
        if id == BoxId::Inbox {
            self.create(new)?;
            let (target, _) = self.mailbox(new)?;
            return self.relocate(&self.tables.keys(id), id, target).map(drop);
        }
        let mut changed = self.create_parents(new)?;
        check_path(new)?;
        if !id.is_custom()
            || id.is_label() != new.starts_with("Labels/")
            || !self.proton.names.contains_key(&id)
        {
            return Err("no such label".into());
        }
        if new.starts_with(&format!("{old}/")) {
            return Err(api_error(422, "PUT", "core/v4/labels"));
        }
        self.proton.check_unused(new, Some(id))?;
        changed.extend(self.proton.rename_mailbox(id, new));
        self.mirror(&changed);
        Ok(())
    }

    /// Deletes a folder or label, full or not. Subfolders go at the next poll.
    pub fn delete(&mut self, name: &str) -> Result<(), Refusal> {
        let (id, &Table { subscribed, .. }) = self.mailbox(name)?;
        if id == BoxId::Inbox {
            return Err("cannot delete INBOX".into());
        }
        if !id.is_custom() {
            return Err(api_error(400, "DELETE", "core/v4/labels"));
        }
        self.proton.delete_mailbox(id);
        self.mirror(&[id]);
        self.tables.lingering.extend(subscribed.then(|| name.to_owned()));
        Ok(())
    }

    /// Subscribes or unsubscribes, which only Bridge knows of.
    pub fn subscribe(&mut self, name: &str, on: bool) -> Result<(), Refusal> {
        if !on
            && let Some(index) =
                self.tables.lingering.iter().position(|lingering| lingering == name)
        {
            self.tables.lingering.remove(index);
            return Ok(());
        }
        let (id, table) = self.mailbox(name)?;
        if table.subscribed == on {
            return Err(format!(
                "{} subscribed to this mailbox",
                if on { "already" } else { "not" }
            ));
        }
        self.tables.mailboxes.entry(id).and_modify(|table| table.subscribed = on);
        Ok(())
    }

    fn check_new<'a>(&self, name: &'a str) -> Result<&'a str, Refusal> {
        if name.contains("//") {
            return Err("invalid mailbox name: has adjacent hierarchy separators".into());
        }
        let name = name.strip_suffix('/').unwrap_or(name);
        if self.mailbox(name).is_ok() { Err(EXISTS.into()) } else { Ok(name) }
    }

    fn create_parents(&mut self, name: &str) -> Result<Vec<BoxId>, Refusal> {
        let parents = name.match_indices('/').map(|(end, _)| &name[..end]);
        let lacking: Vec<_> = parents.filter(|parent| self.mailbox(parent).is_err()).collect();
        lacking.into_iter().map(|parent| self.create_one(parent)).collect()
    }

    fn create_one(&mut self, name: &str) -> Result<BoxId, Refusal> {
        check_path(name)?;
        self.proton.check_unused(name, None)?;
        Ok(self.proton.create_mailbox(name))
    }

    fn mirror(&mut self, mailboxes: &[BoxId]) {
        mailboxes.iter().for_each(|&id| self.tables.mirror_mailbox(id, self.proton));
    }
}

fn check_path(name: &str) -> Result<(), Refusal> {
    match name.split('/').collect::<Vec<_>>().as_slice() {
        ["Folders", _, ..] | ["Labels", _] => Ok(()),
        ["Labels", _, ..] => Err(format!("a label cannot have children: {NOT_ALLOWED}")),
        path => {
            let quoted: Vec<_> = path.iter().map(|step| format!("{step:?}")).collect();
            Err(format!("invalid mailbox name [{}]: {NOT_ALLOWED}", quoted.join(" ")))
        }
    }
}
