//! What jobs, rules, saved searches and webhooks have in common: a client lists and ends its own.

use model::order::Order;
use model::owner::AutomationKind;
use model::plan::Work;
use model::query::Query;
use model::{Code, Error, Result, Status, ToolOutput};

use super::{Control, pager};
use crate::automation::{self, Standing};
use crate::object::{Object, json};
use crate::view::View;

const LONGEST_NAME: usize = 100;
const LONGEST_QUERY: usize = 1000;

/// Declares the two tools with which a client lists and ends its own orders of one kind.
macro_rules! list_and_end {
    ($kind:ident, $list:literal, $end:literal) => {
        #[doc = $list]
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        pub struct List {
            cursor: Option<String>,
        }

        #[doc = $end]
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        pub struct End {
            id: String,
        }

        impl super::Manage for List {
            async fn run(self, control: &super::Control<'_>) -> model::Result<model::ToolOutput> {
                control.list_orders(model::owner::AutomationKind::$kind, self.cursor.as_deref())
            }
        }

        impl super::Manage for End {
            async fn run(self, control: &super::Control<'_>) -> model::Result<model::ToolOutput> {
                control.end_order(model::owner::AutomationKind::$kind, self.id.trim()).await
            }
        }
    };
}
pub(super) use list_and_end;

/// The work that sets an order up.
pub fn place(view: &View<'_>, order: Order) -> Result<Work> {
    automation::check_room(view.home, &view.caller.client)?;
    Ok(Work::Automate(Box::new(order)))
}

/// Checks the name and the query of a rule or saved search.
pub fn named_query(view: &View<'_>, name: &str, query: &str) -> Result<Query> {
    let fits = |text: &str, most| (1..=most).contains(&text.trim().len());
    if !fits(name, LONGEST_NAME) || !fits(query, LONGEST_QUERY) {
        return Err(Error::invalid(format!(
            "Give a name of up to {LONGEST_NAME} characters, and a query of up to {LONGEST_QUERY}."
        )));
    }
    Query::parse(query, view.now)
}

impl Control<'_> {
    fn owns(&self, standing: &Standing, kind: AutomationKind) -> bool {
        standing.kind() == kind
            && standing.caller.client == self.caller.client
            && self.policy.rules.allows_account(&self.caller.client, &standing.account)
    }

    pub(super) fn list_orders(
        &self,
        kind: AutomationKind,
        cursor: Option<&str>,
    ) -> Result<ToolOutput> {
        let (_, skip): (char, usize) = cursor.map(pager::pair).transpose()?.unwrap_or_default();
        let orders = self.home.automation.orders();
        let own: Vec<_> = orders.iter().rev().filter(|one| self.owns(one, kind)).collect();
        let rows = own.iter().skip(skip).map(|standing| self.row(standing));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.truncate(pager::fitting_rows(&rows));
        let next = Some(skip + rows.len()).filter(|next| *next < own.len());
        let cursor = next.map(|next| format!("o.{next}"));
        Ok(Object::new().with_list("items", rows).with("cursor", cursor).into())
    }

    fn row(&self, standing: &Standing) -> Result<Object> {
        let shown = standing.shown(self.home)?;
        // A reply has the subject and sender of mail that may have been hidden since.
        let facts = shown
            .facts
            .iter()
            .filter(|_| standing.sources.messages.is_empty() || shown.kind != AutomationKind::Job);
        let facts: Vec<_> = facts.map(|fact| format!("{}: {}", fact.label, fact.value)).collect();
        let status = match shown.status {
            None if shown.kind == AutomationKind::Job => "scheduled".into(),
            status => json(status),
        };
        Ok(Object::new()
            .with("id", &*shown.id)
            .with("account", &*shown.account)
            .with("summary", &*shown.summary)
            .with("details", facts)
            .with("operation", shown.operation)
            .with("status", status)
            .with("message", shown.problem))
    }

    pub(super) async fn end_order(&self, kind: AutomationKind, id: &str) -> Result<ToolOutput> {
        if !self.home.automation.orders().iter().any(|one| one.id == id && self.owns(one, kind)) {
            return Err(Error::new(
                Code::NotFound,
                "You have none with that id; list yours again.",
            ));
        }
        let ended = Object::new().with("id", id);
        Ok(match automation::end(self.home, id).await? {
            None | Some(Status::Cancelled) => ended.with("status", json(Status::Cancelled)),
            Some(status) => {
                ended.with("status", json(status)).with("message", "It had already run.")
            }
        }
        .into())
    }
}
