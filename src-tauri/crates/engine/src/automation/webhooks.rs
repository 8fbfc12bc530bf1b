//! Posting a feed's events to a webhook. Its queue is the feed itself, from its own cursor on.

use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use model::order::Order;
use model::{Error, Result, Status};
use sha2::Sha256;
use tokio::task::block_in_place;

use super::orders::{Progress, Standing};
use super::{RETRY_SECONDS, feed};
use crate::gate;
use crate::home::Home;
use crate::object::Object;

const BATCH: u32 = 100;
pub const LONGEST_PAUSE: i64 = 3600;

pub async fn run(home: &Arc<Home>, hook: &Standing, progress: &mut Progress) -> Result<()> {
    let (Order::Webhook { url }, Some(secret)) = (&hook.order, &hook.secret) else {
        return Err(Error::internal("not a webhook"));
    };
    let Some(account) = home.open_account(&hook.account) else { return Ok(()) };
    let feed = feed::look(home, &account, &hook.caller)?;
    if feed.last == progress.cursor {
        return Ok(());
    }
    let page = {
        let view = hook.view(home, account)?;
        gate::check_watching(&view)?;
        gate::check_automating(&view)?;
        feed::page(&view, feed, progress.cursor, BATCH)?
    };
    // Posting to the receivers before this one took time, in which it may have been ended.
    let stands = home.automation.orders().iter().any(|standing| standing.id == hook.id);
    if stands && (page.missed || !page.events.is_empty()) {
        let mut row = home.audit.begin(&hook.caller, "webhooks_post");
        row.activity.account.clone_from(&hook.account);
        row.activity.messages = page.events.iter().map(|event| event.message.to_string()).collect();
        row.activity.detail.insert("webhook".to_owned(), (*hook.id).into());
        row.activity.approved_by.clone_from(&hook.approved_by);
        let opening = model::owner::Activity { status: Status::Running, ..row.snapshot() };
        block_in_place(|| home.audit.commit(Some(opening), |_| Ok(())))?;

        let now = home.automation.now();
        let body = Object::new().with("webhook", &*hook.id).and(page.fields()).text();
        let signature = signature(secret, now, &body)?;
        if let Err(error) =
            home.unless_closing(web::webhook::deliver(url, &signature, body)).await?
        {
            row.fail(&error);
            progress.retry_at =
                now + (RETRY_SECONDS << progress.failures.min(7)).min(LONGEST_PAUSE);
            progress.failures += 1;
            return Err(error);
        }
        row.activity.status = Status::Done;
    }
    (progress.cursor, progress.failures) = (page.cursor, 0);
    Ok(())
}

/// The time is signed too, so that a receiver can refuse a replay.
fn signature(secret: &str, time: i64, body: &str) -> Result<String> {
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).map_err(Error::internal)?;
    mac.update(format!("{time}.{body}").as_bytes());
    Ok(format!("t={time},v1={}", hex::encode(mac.finalize().into_bytes())))
}
