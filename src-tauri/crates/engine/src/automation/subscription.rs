//! Telling a client that its events resource has more.

use std::sync::Arc;

use model::{Caller, Error, Result};

use super::TICK;
use super::feed::{self, EVENTS_TOOL};
use crate::home::Home;
use crate::view::View;
use crate::{Engine, gate, resources};

/// A client's watch on one account's events.
pub struct Subscription {
    home: Arc<Home>,
    caller: Caller,
    account: String,
    last: i64,
}

impl Engine {
    /// Begins to watch an events resource. It is read once, so the gate decides and records this.
    pub async fn subscribe(&self, caller: &Caller, uri: &str) -> Result<Subscription> {
        let (tool, arguments) = resources::resolve(uri)?;
        if tool != EVENTS_TOOL {
            return Err(Error::invalid(
                "Only proton://accounts/{account}/events notifies; subscribe to that.",
            ));
        }
        self.read_resource(caller, uri).await?;
        let (home, caller) = (Arc::clone(self.home().await?), caller.clone());
        let named = arguments.get("account").and_then(|name| name.as_str());
        let account = home.settings().account(named, |_| true)?.name.clone();
        let last = home.journal.feed(&caller.client, &account)?.map_or(0, |feed| feed.last);
        Ok(Subscription { home, caller, account, last })
    }
}

impl Subscription {
    /// Waits for further events. While the client may not read them, there are none.
    pub async fn changed(&mut self) {
        loop {
            tokio::time::sleep(TICK).await;
            if let Ok(Some(last)) = self.news() {
                self.last = last;
                return;
            }
        }
    }

    fn news(&self) -> Result<Option<i64>> {
        let Self { home, caller, .. } = self;
        let Some(account) = home.open_account(&self.account) else { return Ok(None) };
        let view = View::of_client(home, account, caller, EVENTS_TOOL, home.in_force())?;
        gate::check_watching(&view)?;
        Ok(Some(feed::look(home, &view.account, caller)?.last).filter(|last| *last != self.last))
    }
}
