//! `drawbridge serve` as a child process, with the simulator in this one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use model::owner::{Call, Proof, Request};
use model::{Preset, Secret};
use platform::socket::{self, Door};
use serde::de::DeserializeOwned;
use serde_json::Value;
use server::wire::{self, Hello};
use simulator::Simulator;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::agent::{Agent, Answer};
use crate::checks::Mark;
use crate::support::{PASSPHRASE, World};

/// After this long, whatever is waited for counts as hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Rig {
    pub bridge: Simulator,
    /// More environment for the programs that start from now on.
    pub env: Vec<(String, OsString)>,
    /// The command that they are started through. It has to `exec` them.
    pub wrapper: Vec<OsString>,
    pub host: Mutex<Option<Child>>,
    pub agent: Mutex<Agent>,
    pub mark: std::sync::Mutex<Mark>,
    /// It holds `home`, and the files `key` and `password`.
    pub folder: tempfile::TempDir,
}

impl Rig {
    /// A running host with the mail of [`World::new`].
    pub async fn new(preset: Preset) -> Self {
        let rig = Self::after(World::new(preset).await).await;
        rig.start().await;
        rig
    }

    /// Takes over a data folder that was set up in this process. No host runs yet.
    pub async fn after(world: World) -> Self {
        world.engine.shutdown().await;
        let World { bridge, folder, .. } = world;
        let agent = Agent::start(program(folder.path(), &[])).await.into();
        let (env, wrapper, host, mark) = Default::default();
        let rig = Self { bridge, env, wrapper, host, agent, mark, folder };
        rig.mark();
        rig
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// `drawbridge --home …`, with the environment and the wrapper.
    pub fn program(&self) -> Command {
        let mut command = program(self.folder.path(), &self.wrapper);
        command.envs(self.env.iter().cloned());
        command
    }

    /// Starts a host, and does not wait for it.
    pub async fn spawn(&self) {
        // Bridge would otherwise swallow a mail that is sent twice, and hide the fault.
        if !self.bridge.outbox().is_empty() {
            self.bridge.skip_time(Duration::from_secs(31 * 60));
        }
        let child = self.program().arg("serve").stdout(Stdio::piped()).spawn().unwrap();
        assert!(self.host.lock().await.replace(child).is_none(), "a host runs already");
    }

    /// Starts a host, and waits until it serves.
    pub async fn start(&self) {
        self.spawn().await;
        let output = self.host.lock().await.as_mut().unwrap().stdout.take().unwrap();
        let line = timeout(PATIENCE, BufReader::new(output).lines().next_line()).await;
        let line = line.expect("the host hangs at its start").unwrap().unwrap_or_default();
        assert!(line.starts_with("Serving"), "the host did not start");
    }

    /// Ends the host with SIGKILL.
    pub async fn kill(&self) {
        self.running_host().await.kill().await.unwrap();
    }

    /// Ends the host with SIGTERM, and waits until it has stopped in good order.
    pub async fn stop(&self) {
        let mut host = self.running_host().await;
        let signal = format!("kill {}", host.id().unwrap());
        Command::new("sh").args(["-c", &signal]).status().await.unwrap();
        let ending = timeout(PATIENCE, host.wait()).await.expect("the host does not stop");
        assert!(ending.unwrap().success());
    }

    async fn running_host(&self) -> Child {
        let mut host = self.host.lock().await.take().expect("a host was started");
        assert_eq!(host.try_wait().unwrap(), None, "the host has ended by itself");
        host
    }

    /// Calls a tool through the launcher. Calls take turns.
    pub async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.agent.lock().await.call(tool, arguments).await
    }

    /// An owner's call with the passphrase. `None` means that no host answered: unlike a command, it starts none.
    pub async fn try_owner(&self, request: Request) -> Option<model::Result<Value>> {
        let call = Call { request, proof: Some(Proof::Passphrase(Secret::new(PASSPHRASE))) };
        let exchange = async {
            let mut host = BufReader::new(socket::connect(&self.home(), Door::Owner).await.ok()?);
            let mut answer = Ok(Value::Null);
            for line in [wire::line(&Hello::new("terminal")), wire::line(&call)] {
                if answer.is_ok() {
                    host.write_all(&line.unwrap()).await.ok()?;
                    answer =
                        serde_json::from_str(&(&mut host).lines().next_line().await.ok()??).ok()?;
                }
            }
            Some(answer)
        };
        timeout(PATIENCE, exchange).await.expect("an owner's call was left hanging")
    }

    /// An owner's call that succeeds.
    pub async fn owner<T: DeserializeOwned>(&self, request: Request) -> T {
        let answer = self.try_owner(request).await.expect("a host answers");
        serde_json::from_value(answer.unwrap()).unwrap()
    }

    /// Has Bridge poll, and waits until the mirror has all of it.
    pub async fn sync(&self) {
        self.bridge.poll();
        self.owner::<Value>(Request::Sync { wait: true }).await;
    }
}

/// It reaches no bus of the machine that the tests run on.
fn program(folder: &std::path::Path, wrapper: &[OsString]) -> Command {
    let program = std::env::var_os("CARGO_BIN_EXE_drawbridge").unwrap();
    let mut words = wrapper.iter().chain([&program]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg("--home").arg(folder.join("home"));
    for bus in ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"] {
        command.env(bus, format!("unix:path={}/no-bus", folder.display()));
    }
    command.stdin(Stdio::null()).kill_on_drop(true);
    command
}
