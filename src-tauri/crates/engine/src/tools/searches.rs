//! Saved searches.

use model::order::Order;
use model::plan::Work;
use model::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Change, Read, Reply, list, orders};
use crate::view::View;

/// Save a search query under a name.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: String,
    query: String,
}

/// Run one of your saved searches, as messages_search would.
#[derive(Deserialize, JsonSchema)]
pub struct Run {
    name: String,
    /// Default 20
    limit: Option<usize>,
    cursor: Option<String>,
}

orders::list_and_end!(Search, "List your saved searches.", "Delete a saved search.");

impl Change for Create {
    async fn plan(self, view: &mut View<'_>) -> Result<Work> {
        orders::named_query(view, &self.name, &self.query)?;
        if saved(view, &self.name).is_some_and(|query| query != self.query) {
            let message = "You have a search of that name; delete it first, or choose another.";
            return Err(Error::new(Code::Conflict, message));
        }
        orders::place(view, Order::Search { name: self.name.trim().to_owned(), query: self.query })
    }
}

impl Read for Run {
    async fn read(self, view: &mut View<'_>) -> Result<Reply> {
        let query = saved(view, &self.name).ok_or_else(|| {
            Error::new(Code::NotFound, "You have no such search; saved_searches_list names yours.")
        })?;
        let arguments = json!({"query": query, "limit": self.limit, "cursor": self.cursor});
        serde_json::from_value::<list::Search>(arguments).map_err(Error::internal)?.read(view).await
    }
}

fn saved(view: &View<'_>, wanted: &str) -> Option<String> {
    let orders = view.home.automation.orders();
    let mut own = orders.iter().filter(|one| {
        one.caller.client == view.caller.client && one.account == view.account.config.name
    });
    own.find_map(|one| match &one.order {
        Order::Search { name, query } if name.to_lowercase() == wanted.trim().to_lowercase() => {
            Some(query.clone())
        }
        _ => None,
    })
}
