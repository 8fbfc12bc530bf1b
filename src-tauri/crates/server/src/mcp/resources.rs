//! Resource subscriptions, with a session and without.

use futures_util::future::join_all;
use rmcp::model::ResourceUpdatedNotificationParam;
use rmcp::service::SubscriptionContext;
use tokio_util::task::AbortOnDropHandle;

use super::{Context, Handler, Reply, offer};

/// Each costs a look twice a second, and there is one worth having for each account.
const MOST_SUBSCRIPTIONS: usize = 16;
/// How soon a listener's resource is tried again when it cannot be read.
const RETRY: std::time::Duration = std::time::Duration::from_secs(60);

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
                    Err(_) => tokio::time::sleep(RETRY).await,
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
