//! The key and the password are in a GNOME Keyring of the test's own, which locks or stops answering.

use std::process::Stdio;

use model::owner::Request;
use model::{Preset, Secret};
use serde_json::json;
use simulator::When;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::{Errand, STEPS, assert_refused, errands, finish_all};
use crate::rig::Rig;
use crate::support::{World, eventually};

struct Keyring {
    _bus: Child,
    daemon: Option<Child>,
}

/// A program on the rig's own bus, whose home is the rig's folder.
fn command(rig: &Rig, line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).env_clear().env("PATH", "/usr/bin:/bin").envs(rig.env.iter().cloned());
    command.env("HOME", rig.folder.path()).env("XDG_RUNTIME_DIR", rig.folder.path());
    command.current_dir(rig.folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.kill_on_drop(true);
    command
}

async fn spawn_with_input(mut command: Command, input: &str) -> Child {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    child
}

async fn ask(rig: &Rig, message: &str) -> bool {
    let line = "dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets";
    command(rig, &format!("{line} {message}")).output().await.unwrap().status.success()
}

impl Keyring {
    /// A running host whose secrets are in an unlocked keyring. The bus can start nothing, so no prompt shows.
    async fn start() -> (Rig, Self) {
        let mut rig = Rig::after(World::new(Preset::Autonomous).await).await;
        let folder = rig.folder.path().to_owned();
        let address = format!("unix:path={}/bus", folder.display());
        let policy = r#"<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>"#;
        let config = format!(
            r#"<busconfig><listen>{address}</listen><policy context="default">{policy}</policy></busconfig>"#
        );
        std::fs::write(folder.join("bus.conf"), config).unwrap();
        rig.env.push(("DBUS_SESSION_BUS_ADDRESS".to_owned(), address.into()));
        let mut bus =
            command(&rig, "dbus-daemon --config-file bus.conf --print-address").spawn().unwrap();
        BufReader::new(bus.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
        let mut keyring = Self { _bus: bus, daemon: None };
        keyring.unlock(&rig).await;

        let store = command(&rig, "secret-tool store --label key service drawbridge username key");
        let key = std::fs::read_to_string(folder.join("key")).unwrap();
        assert!(spawn_with_input(store, &key).await.wait().await.unwrap().success());
        let pointer = json!({"format": 1, "key": {"keyring": "key"}});
        std::fs::write(rig.home().join("key.json"), pointer.to_string()).unwrap();
        rig.start().await;
        let password = Some(Secret::new(rig.bridge.login().password));
        let account = "personal".to_owned();
        rig.owner::<()>(Request::Reconnect { account, password, ports: None }).await;
        (rig, keyring)
    }

    async fn lock(rig: &Rig) {
        let login = "array:objpath:/org/freedesktop/secrets/collection/login";
        assert!(ask(rig, &format!("org.freedesktop.Secret.Service.Lock {login}")).await);
    }

    /// Without a prompt, the daemon takes the password only as it starts.
    async fn unlock(&mut self, rig: &Rig) {
        if let Some(daemon) = &mut self.daemon {
            daemon.kill().await.unwrap();
        }
        let daemon =
            command(rig, "gnome-keyring-daemon --foreground --unlock --components=secrets");
        self.daemon = Some(spawn_with_input(daemon, "the login password").await);
        eventually("it answers", async || ask(rig, "org.freedesktop.DBus.Peer.Ping").await).await;
    }

    async fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.daemon.as_ref().unwrap().id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_locked_credential_store_refuses_calls_until_it_is_unlocked() {
    let (rig, mut keyring) = Keyring::start().await;
    // It is needed once Bridge has hung up.
    for step in STEPS {
        let errand = Errand::new(&rig, step).await;
        errand.stall(&rig, When::After);
        let lock = async {
            Keyring::lock(&rig).await;
            rig.bridge.restart().await;
        };
        drop(errand.call_amid(&rig, lock).await);
        keyring.unlock(&rig).await;
        errand.finish(&rig).await;
    }
    for needs_key in [false, true] {
        let errands = errands(&rig).await;
        Keyring::lock(&rig).await;
        rig.bridge.restart().await;
        if needs_key {
            rig.stop().await;
            rig.start().await;
        }
        assert_refused(&rig, &errands, "secret_unavailable").await;
        keyring.unlock(&rig).await;
        finish_all(&rig, &errands).await;
    }
}

/// To the host, a stopped daemon is the same as a prompt that nobody answers.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow: `cargo xtask stress` runs it"]
async fn a_credential_store_that_does_not_answer_leaves_no_call_hanging() {
    let (rig, keyring) = Keyring::start().await;
    let errands = errands(&rig).await;
    rig.owner::<()>(Request::Lock).await;
    keyring.signal("STOP").await;
    rig.owner::<()>(Request::Unlock).await;
    assert_refused(&rig, &errands, "secret_unavailable").await;
    keyring.signal("CONT").await;
    finish_all(&rig, &errands).await;
}
