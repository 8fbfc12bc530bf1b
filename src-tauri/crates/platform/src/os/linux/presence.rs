//! Proof of presence through polkit. The actions are in `packaging/linux`.

use std::collections::HashMap;
use std::path::Path;

use zbus::zvariant::Value;

use super::{stat_field, system_bus};
use crate::os::own_uid;

const ACTIONS_FILE: &str = "/usr/share/polkit-1/actions/app.drawbridge.policy";

/// polkit takes a prompt's text only from root or from the actions file, which has one for each of these.
const VERBS: [&str; 5] = ["send", "delete", "approve", "allow", "unlock"];

pub fn available() -> bool {
    // polkit lets root through without asking.
    own_uid() != 0 && Path::new(ACTIONS_FILE).exists()
}

pub fn prove(reason: &str) -> Result<(), String> {
    let first_word = reason.split(' ').next().unwrap_or_default();
    let verb =
        VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(first_word)).unwrap_or("manage");
    let check =
        |prompt| async_io::block_on(is_authorized(verb, prompt)).map_err(|cause| cause.to_string());
    if check(false)? {
        return Err("a polkit rule allows this without asking".to_owned());
    }
    if check(true)? {
        Ok(())
    } else {
        Err("polkit's prompt was dismissed or could not be shown".to_owned())
    }
}

async fn is_authorized(verb: &str, prompt: bool) -> zbus::Result<bool> {
    let pid = std::process::id();
    let started: u64 = stat_field(pid, 22)
        .ok_or_else(|| zbus::Error::Failure("/proc cannot be read".to_owned()))?;
    let process = HashMap::from([
        ("pid", Value::from(pid)),
        ("start-time", Value::from(started)),
        ("uid", Value::from(own_uid().cast_signed())),
    ]);
    let details = HashMap::<&str, &str>::new();
    let request = (
        ("unix-process", process),
        format!("app.drawbridge.{verb}"),
        details,
        u32::from(prompt),
        "",
    );
    let reply = system_bus()
        .await?
        .call_method(
            Some("org.freedesktop.PolicyKit1"),
            "/org/freedesktop/PolicyKit1/Authority",
            Some("org.freedesktop.PolicyKit1.Authority"),
            "CheckAuthorization",
            &request,
        )
        .await?;
    let (authorized, _challenge, _details): (bool, bool, HashMap<String, String>) =
        reply.body().deserialize()?;
    Ok(authorized)
}
