//! The owner's changes to policy. Whatever widens it needs proof.

use std::sync::Arc;

use model::{Code, Error, Result};
use policy::Policy;
use tokio::task::block_in_place;

use super::proof::{Need, Visitor};
use crate::home::{Home, InForce, parse_policy};

/// The policy in force, or why there is none.
pub fn usable(home: &Home) -> Result<Arc<InForce>> {
    let policy = home.in_force();
    policy.problem.clone().map_or(Ok(policy), Err)
}

/// Rewrites the file. What somebody else has put into it is not confirmed along the way.
pub async fn edit(
    home: &Home,
    visitor: &mut Visitor<'_>,
    change: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    let policy = usable(home)?;
    let (confirmed, file) = (home.settings().policy.clone(), policy.text.clone()?);
    let edited = change(&confirmed)?;
    prove_widening(visitor, &Policy::parse(&confirmed).unwrap_or_default(), &edited).await?;
    if home.in_force().text != policy.text {
        return Err(Error::new(Code::Conflict, "The policy has changed meanwhile; try again."));
    }
    block_in_place(|| home.adopt_policy(&change(&file)?, &edited))
}

/// Confirms the file, if the owner has been shown just what it allows.
pub async fn reload(home: &Home, visitor: &mut Visitor<'_>, shown: &[String]) -> Result<()> {
    let policy = usable(home)?;
    if policy.widenings != shown {
        return Err(Error::new(
            Code::Conflict,
            "The policy file has changed since it was shown, so nothing was confirmed; review it again.",
        ));
    }
    let text = policy.text.clone()?;
    prove_widening(visitor, &policy.rules.accepted, &text).await?;
    block_in_place(|| home.configure(|settings| settings.policy = text))
}

async fn prove_widening(visitor: &mut Visitor<'_>, confirmed: &Policy, text: &str) -> Result<()> {
    let widenings = policy::widenings(confirmed, &parse_policy(text)?);
    if widenings.is_empty() {
        return Ok(());
    }
    let proved = visitor.require(Need::Always, "allow agents more").await;
    proved.map_err(|error| Error::new(error.code, format!("{error}\n- {}", widenings.join("\n- "))))
}
