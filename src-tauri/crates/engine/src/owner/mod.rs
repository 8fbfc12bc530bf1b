//! The owner API. Nothing that an agent can reach leads here.

mod accounts;
mod policy;
mod proof;
mod records;
mod setup;
mod state;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use model::owner::{Call, Request};
use model::{Caller, Code, Error, Result, Status, ToolSet};
use serde_json::Value;
use tokio::task::block_in_place;

pub use self::proof::Surface;
use self::proof::{Need, Visitor};
use crate::home::{Client, Home, Lock, new_grant};
use crate::object::json;
use crate::{Engine, automation, gate, stamp};

pub async fn answer(
    engine: &Engine,
    Call { request, proof }: Call,
    surface: Surface,
) -> Result<Value> {
    let home = match engine.home().await {
        Ok(home) => home,
        Err(error) => return setup::without_home(engine, request, proof, error).await,
    };
    let mut row = home.audit.begin(&Caller::default(), "");
    records::note_request(&mut row.activity, &request);
    let (need, is_look) = proof::need(&request);
    row.is_change = true;
    if is_look {
        row.dismiss();
    } else {
        home.last_active.store(stamp::now(), Ordering::Relaxed);
    }
    let mut visitor = Visitor::new(home, surface, proof);
    let answer = async {
        visitor.require(need, proof::reason(&request)).await?;
        dispatch(home, request, &mut visitor).await
    };
    let answer = answer.await;
    row.activity.approved_by = Some(visitor.credentials());
    match &answer {
        Ok(_) => row.activity.status = Status::Done,
        Err(error) => row.fail(error),
    }
    let lacks_proof = answer.as_ref().is_err_and(|error| error.code == Code::ProofRequired);
    // Asking without proof is how a page learns that it needs one, but a wrong proof is on record even for a look.
    let is_recorded = if lacks_proof { visitor.has_tried() } else { !is_look };
    row.dismiss();
    if is_recorded {
        block_in_place(|| home.audit.record(&row));
    }
    answer
}

async fn dispatch(home: &Arc<Home>, request: Request, visitor: &mut Visitor<'_>) -> Result<Value> {
    Ok(match request {
        Request::Overview => json(block_in_place(|| state::overview(home))),
        Request::Detect { .. } | Request::ReadCertificate { .. } | Request::TestLogin { .. } => {
            setup::explore(request, home.settings().demo).await?
        }
        Request::TryProof => Value::Null,
        Request::SetPassphrase { passphrase } => {
            let verifier = block_in_place(|| platform::passphrase::verifier(&passphrase))?;
            json(home.configure(|settings| settings.verifier = Some(verifier))?)
        }
        Request::Init { setup } => json(setup::add(home, *setup).await?),
        Request::Reconnect { account, password, ports } => {
            json(accounts::reconnect(home, &account, password, ports).await?)
        }
        Request::SetStorage { account, storage } => {
            json(accounts::set_storage(home, account.as_deref(), storage).await?)
        }
        Request::Addresses { account, add, remove } => {
            if !add.is_empty() {
                visitor.require(Need::Always, "change your addresses").await?;
            }
            json(accounts::addresses(home, account.as_deref(), &add, &remove)?)
        }
        Request::RemoveAccount { account } => json(accounts::remove(home, &account).await?),
        Request::Login { account } => {
            let account = home.account(&accounts::named(home, account.as_deref())?.name).await?;
            json((&account.config, account.password().await?))
        }
        Request::RecordEvidence { evidence } => json(home.configure(|settings| {
            settings.evidence.retain(|known| known.bridge_version != evidence.bridge_version);
            settings.evidence.push(evidence);
        })?),
        Request::Sync { wait } => json(state::sync(home, wait).await?),
        Request::Approvals => json(block_in_place(|| gate::approvals(home))?),
        Request::Approve { id, consent } => {
            let waiting = block_in_place(|| gate::approvals(home))?
                .into_iter()
                .find(|approval| approval.id == id);
            let approval = waiting
                .ok_or_else(|| home.check_unlocked().err().unwrap_or_else(gate::not_waiting))?;
            let need = if approval.needs_proof || consent.grant_minutes.is_some() {
                Need::Always
            } else {
                Need::OutsideWindow
            };
            visitor.require(need, &approval.summary.to_lowercase()).await?;
            json(gate::approve(home, &approval, &consent, visitor.credentials()).await?)
        }
        Request::Deny { id, note } => {
            block_in_place(|| gate::deny(home, &id, note.as_deref()))?;
            json(gate::called_back(home, &id).await?)
        }
        Request::Clients => json(state::clients(home)),
        Request::AddClient { name, tools, http_token } => {
            json(block_in_place(|| add_client(home, name, tools, http_token))?)
        }
        Request::RevokeClient { name } => json(block_in_place(|| revoke(home, &name))?),
        Request::ShowPolicy { place } => {
            json(policy::usable(home)?.rules.view(&place, stamp::now()))
        }
        Request::OutlinePolicy => json(policy::usable(home)?.rules.outline(stamp::now())),
        Request::EditPolicy { edit } => {
            json(policy::edit(home, visitor, |text| ::policy::edit(text, &edit)).await?)
        }
        Request::RemoveRule { place } => {
            json(policy::edit(home, visitor, |text| ::policy::remove_rule(text, &place)).await?)
        }
        Request::Widenings => json(&policy::usable(home)?.widenings),
        Request::ReloadPolicy { shown } => json(policy::reload(home, visitor, &shown).await?),
        Request::Grant { action, minutes, place } => {
            json(home.grant(new_grant(action, place, minutes)?)?)
        }
        Request::EndGrant { action, place } => json(home.restrict(|settings| {
            settings.grants.retain(|grant| (grant.action, &grant.place) != (action, &place))
        })?),
        Request::SetPaused { account, paused } => {
            json(block_in_place(|| accounts::set_paused(home, account.as_deref(), paused))?)
        }
        Request::Lock => json(home.lock(Lock::Firm).await?),
        Request::Unlock => json(home.unlock().await?),
        Request::Activity { filter } => json(records::activity(home, &filter, &[], None)?),
        Request::SearchActivity { filter, words, before } => {
            json(records::activity(home, &filter, &words, before)?)
        }
        Request::Inspect { row } => json(records::inspect(home, row).await?),
        Request::Undo { operation } => json(gate::undo_for_owner(home, &operation).await?),
        Request::Automations => json(block_in_place(|| automation::list(home))?),
        Request::EndAutomation { id } => json(automation::end(home, id.trim()).await?),
        Request::Usage => json(block_in_place(|| records::usage(home))?),
        Request::VerifyActivity => json(block_in_place(|| {
            home.audit.flush();
            home.journal.verify_activity()
        })?),
        Request::Purge { older_than_seconds } => {
            json(block_in_place(|| home.purge(older_than_seconds))?)
        }
        Request::Diagnostics => {
            state::diagnostics(&block_in_place(|| state::overview(home)), Some(home))
        }
    })
}

/// Returns the new bearer token, if one is asked for. It is never shown again.
fn add_client(
    home: &Home,
    name: String,
    tools: Vec<ToolSet>,
    http_token: bool,
) -> Result<Option<String>> {
    Client::check_name(&name)?;
    let token =
        http_token.then(stamp::random::<32>).transpose()?.map(|digits| format!("db_{digits}"));
    home.configure(|settings| {
        let client = settings.clients.entry(name.clone()).or_default();
        client.revoked = false;
        client.token = token.as_ref().map(stamp::hash).or(client.token.take());
        if !tools.is_empty() {
            client.tools = tools;
        }
    })?;
    gate::withdraw(
        home,
        |operation| operation.caller.client == name && operation.tool == gate::PAIR,
        "It has been paired.",
    )?;
    Ok(token)
}

fn revoke(home: &Home, name: &str) -> Result<()> {
    if !home.settings().clients.contains_key(name) {
        return Err(Error::new(
            Code::NotFound,
            "There is no such client; `drawbridge clients list` shows them.",
        ));
    }
    let saved = home.restrict(|settings| {
        let client = settings.clients.entry(name.to_owned()).or_default();
        (client.revoked, client.token) = (true, None);
    });
    let forgotten = automation::forget(home, Some(name), None);
    let cancelled = gate::cancel(
        home,
        |operation| operation.caller.client == name,
        "The owner has shut this client out.",
    );
    saved.and(forgotten).and(cancelled)
}
