//! Webhooks.

use model::Result;
use model::order::Order;
use model::plan::Work;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Change, orders};
use crate::view::View;

/// Post what events_list gives to an address, while Drawbridge runs. The owner always has to
/// approve it. The result has the secret that signs each post.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// https:// to a public host, or http://127.0.0.1:PORT
    url: String,
}

orders::list_and_end!(Webhook, "List your webhooks, and why any is failing.", "Delete a webhook.");

impl Change for Create {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        view.note_reading();
        orders::place(view, Order::Webhook { url: web::webhook::check(&self.url)? })
    }
}
