//! Resource subscriptions, with a session and without.

use std::time::Duration;

use engine::Event;
use futures_util::future::join_all;
use model::Code;
use rmcp::model::ResourceUpdatedNotificationParam;
use rmcp::service::SubscriptionContext;
use tokio_util::task::AbortOnDropHandle;

use super::{Context, Handler, Reply, offer};

/// Each costs a look twice a second, and there is one worth having for each account.
const MOST_SUBSCRIPTIONS: usize = 16;
const WHILE_SYNCING: Duration = Duration::from_secs(5);

impl Handler {
    /// Notifies a client with a session, until it unsubscribes or goes.
    pub(super) async fn follow(&self, uri: String, context: Context) -> Reply<()> {
        let subscribed = self.host.engine.subscribe(&self.caller, &uri).await;
        let mut subscription = subscribed.map_err(|error| offer::unread(&error, &uri))?;
        let mut followed = self.followed.lock();
        if followed.len() >= MOST_SUBSCRIPTIONS {
            let error = model::Error::invalid("You have too many subscriptions; end one first.");
            return Err(offer::protocol_error(&error));
        }
        let notice = ResourceUpdatedNotificationParam::new(&uri);
        let notify = tokio::spawn(async move {
            loop {
                subscription.changed().await;
                let _ = context.peer.notify_resource_updated(notice.clone()).await;
            }
        });
        followed.insert(uri, AbortOnDropHandle::new(notify));
        Ok(())
    }

    /// Notifies a listener of the resources that it named. It never returns.
    pub(super) async fn tell_listener(&self, context: &SubscriptionContext) {
        let follow = async |uri: &String| {
            // It was acknowledged already, perhaps while Drawbridge was locked.
            let mut subscription = loop {
                match self.host.engine.subscribe(&self.caller, uri).await {
                    Ok(subscription) => break subscription,
                    Err(error) if error.code == Code::Syncing => {
                        tokio::time::sleep(WHILE_SYNCING).await;
                    }
                    // Each try is a call, so it is repeated only once the owner has changed something.
                    Err(_) => {
                        let mut events = self.host.engine.events();
                        while events.recv().await.is_ok_and(|event| event != Event::Tools) {}
                    }
                }
            };
            loop {
                subscription.changed().await;
                let _ = context.sink().notify_resource_updated(uri).await;
            }
        };
        let uris = context.accepted().resource_subscriptions.iter().flatten();
        let mut following = Vec::new();
        for uri in uris.take(MOST_SUBSCRIPTIONS) {
            following.push(follow(uri));
        }
        join_all(following).await;
        std::future::pending().await
    }
}
