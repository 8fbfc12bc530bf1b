//! Leaving lists.

use futures_util::future::join_all;
use model::Result;
use model::plan::{Exit, Leave};

use super::{Outcome, send};
use crate::gate::Permit;

/// Each host may take its whole deadline, so several are asked at once.
const AT_ONCE: usize = 8;

pub async fn run(permit: &Permit, lists: &[Leave], outcome: &mut Outcome) -> Result<()> {
    for lists in lists.chunks(AT_ONCE) {
        permit.proceed(outcome)?;
        let clicks = lists.iter().filter_map(|leave| match &leave.by {
            Exit::OneClick(_, url) => Some(async move { (leave, web::one_click(url).await) }),
            Exit::Mail(_) => None,
        });
        for (leave, clicked) in join_all(clicks).await {
            outcome.count(&leave.list, clicked.map(|()| true));
        }
        for leave in lists {
            let Exit::Mail(mail) = &leave.by else { continue };
            match send::one(permit, mail, outcome).await.transpose() {
                Some(sent) => outcome.count(&leave.list, sent.map(|_| true)),
                None => outcome.count_unknown(&leave.list),
            }
        }
    }
    // Leaving lists has a limit of its own, and uses up none of the sends.
    outcome.sends = 0;
    Ok(())
}
