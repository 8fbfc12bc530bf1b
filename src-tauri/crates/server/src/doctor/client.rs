//! The links between the MCP clients of this user and the host.

use std::path::Path;
use std::{env, fs};

use clients::{Found, Launcher};
use model::owner::{Call, Client, Request};
use platform::{home, socket};

use super::{Check, Finding, failed, ok, warning};
use crate::connection;

/// One check for each client that names Drawbridge or whose file is broken.
pub(super) async fn examine(home: &Path) -> Vec<Check> {
    let call = Call { request: Request::Clients, proof: None };
    let paired: Option<Vec<Client>> = connection::ask_running_host(home, &call).await;
    let found = match clients::detect() {
        Ok(found) => found,
        Err(error) => return vec![Check::new("clients", "MCP clients", warning(error.message))],
    };
    let check = |found: &Found| {
        let finding = match (&found.problem, &found.entry) {
            (Some(problem), _) => warning(&problem.message),
            (None, entry) => link(found, entry.as_ref()?, home, paired.as_deref()),
        };
        Some(Check::new(format!("client:{}", found.id.id()), &found.name, finding))
    };
    let mut checks: Vec<Check> = found.iter().filter_map(check).collect();
    if found.iter().all(|found| found.entry.is_none()) {
        let app = found.iter().find(|found| found.present).map_or("APP", |found| found.id.id());
        let advice =
            format!("No known client names Drawbridge; run `drawbridge clients install {app}`.");
        checks.push(Check::new("clients", "MCP clients", warning(advice)));
    }
    checks
}

fn link(found: &Found, launcher: &Launcher, home: &Path, paired: Option<&[Client]>) -> Finding {
    let Launcher { program, client, .. } = launcher;
    let again = format!("run `drawbridge clients install {}`", found.id.id());
    if !is_program(program) {
        return failed(format!("It starts {}, which is not there; {again}.", program.display()));
    }
    if let Some(path) = &launcher.socket {
        let name = path.display();
        return match socket::connect_shared_blocking(path) {
            Ok(_) => ok(format!("It reaches the service at {name} as {client}.")),
            Err(cause) => failed(format!(
                "It cannot reach {name} ({cause}); start the service, and join its group."
            )),
        };
    }
    let used = launcher.home.clone().or_else(|| home::default().ok()).unwrap_or_default();
    if used != home
        && fs::canonicalize(&used).ok() != Some(fs::canonicalize(home).unwrap_or_default())
    {
        let (used, home) = (used.display(), home.display());
        return warning(format!(
            "It uses the data folder {used}; to use this one, {again} with --home {home}."
        ));
    }
    let pair = format!("run `drawbridge clients add {client}`");
    match paired.map(|all| all.iter().find(|known| known.id.eq_ignore_ascii_case(client))) {
        Some(Some(known)) if known.revoked => {
            failed(format!("Its client {client} is revoked; {pair}."))
        }
        Some(None) => warning(format!("Its client {client} is not paired yet; {pair}.")),
        _ => ok(format!("{} starts Drawbridge as {client}.", found.file.display())),
    }
}

fn is_program(program: &Path) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    // Joining leaves an absolute path as it is.
    program.is_file() || env::split_paths(&folders).any(|folder| folder.join(program).is_file())
}
