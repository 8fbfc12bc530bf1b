//! Keeps the tray, the notifications and the windows in step with the engine.
//!
//! One task does all of it, a step at a time, so that a request which arrives just as its window is
//! being put away still brings it back.

use std::time::Duration;

use model::approval::Approval;
use model::owner::{Overview, Request};
use serde::{Deserialize, Serialize};
use server::Event;
use tauri::{AppHandle, Manager, async_runtime};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc;

use crate::owner::Owner;
use crate::tray::Tray;
use crate::window::{Kind, Window};
use crate::{news, notify};

/// Sync reports its progress far more often than a menu needs to hear of it.
const BREATHER: Duration = Duration::from_millis(20);

/// Something that the owner, or a window's page, wants done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Errand {
    /// Show the main window, at this page if one is named.
    Open(Option<String>),
    /// Show the approval window and give it the keyboard, at this request if one is named.
    Review(Option<String>),
    /// The owner closed a window. Requests go on waiting.
    Close(Kind),
    /// The approval page has nothing left to show.
    Dismiss,
    /// Call back a delayed send.
    CallBack(String),
    /// Pause or resume every account.
    SetPaused(bool),
    /// Lock.
    Lock,
    /// Stop the host and quit.
    Quit,
}

/// The way to hand the desk an errand, from any thread.
#[derive(Clone)]
pub struct Errands(mpsc::UnboundedSender<Errand>);

impl Errands {
    /// Queues the errand. Once the app is quitting, it is dropped.
    pub fn send(&self, errand: Errand) {
        let _ = self.0.send(errand);
    }
}

/// What the tray and a notification say of a waiting request. It holds no mail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiting {
    /// The operation's id.
    pub id: String,
    /// Who asks.
    pub client: String,
    /// What is asked, in our own words.
    pub summary: String,
}

impl From<Approval> for Waiting {
    fn from(Approval { id, client, summary, .. }: Approval) -> Self {
        Self {
            id,
            client: if client.is_empty() { "Drawbridge".to_owned() } else { client },
            summary,
        }
    }
}

/// The app's whole presence on the desktop.
pub struct Desk {
    app: AppHandle,
    owner: Owner,
    tray: Option<Tray>,
    approval: Window,
    main: Window,
    overview: Overview,
    waiting: Vec<Waiting>,
}

impl Desk {
    /// Puts up the tray icon and starts following the engine. Call it on the main thread.
    pub fn open(app: &AppHandle, owner: Owner) -> Errands {
        let (sender, inbox) = mpsc::unbounded_channel();
        let errands = Errands(sender);
        app.manage(errands.clone());
        let desk = Self {
            app: app.clone(),
            owner,
            tray: Tray::new(app, errands.clone()),
            approval: Window::new(Kind::Approval, app.clone(), errands.clone()),
            main: Window::new(Kind::Main, app.clone(), errands.clone()),
            overview: Overview::default(),
            waiting: Vec::new(),
        };
        async_runtime::spawn(desk.run(inbox));
        errands
    }

    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Errand>) {
        let mut events = self.owner.events();
        self.refresh(true).await;
        loop {
            tokio::select! {
                event = events.recv() => {
                    if event == Err(RecvError::Closed) {
                        return;
                    }
                    let backlog: Vec<_> = (0..events.len()).map(|_| events.try_recv().ok()).collect();
                    // An event that was missed may have been about the requests.
                    let requests_changed =
                        [event.ok()].iter().chain(&backlog).any(|event| matches!(event, Some(Event::Approvals) | None));
                    self.refresh(requests_changed).await;
                    tokio::time::sleep(BREATHER).await;
                }
                Some(errand) = inbox.recv() => self.attend(errand),
                () = self.approval.idle() => self.approval.destroy(),
                () = self.main.idle() => self.main.destroy(),
            }
        }
    }

    async fn refresh(&mut self, requests_changed: bool) {
        let before = self.overview.clone();
        match self.owner.ask(Request::Overview, None).await {
            Ok(overview) => self.overview = overview,
            Err(error) => self.overview.problem = Some(error),
        }
        if requests_changed || self.overview.locked != before.locked {
            self.list_requests().await;
        }
        self.main.refresh();
        for (title, text) in news::between(&before, &self.overview) {
            notify::show(title, &text);
        }
        if let Some(tray) = &mut self.tray {
            tray.show(&self.overview, &self.waiting);
        }
    }

    async fn list_requests(&mut self) {
        // Why they cannot be listed is in the overview, which the tray shows.
        let approvals: Vec<Approval> =
            self.owner.ask(Request::Approvals, None).await.unwrap_or_default();
        let before = std::mem::replace(
            &mut self.waiting,
            approvals.into_iter().map(Waiting::from).collect(),
        );
        self.approval.refresh();
        if let Some(new) = self.waiting.iter().find(|request| !before.contains(request)) {
            self.approval.pop_up();
            notify::show(&format!("{} needs your approval", new.client), &new.summary);
        }
    }

    fn attend(&mut self, errand: Errand) {
        match errand {
            Errand::Open(page) => self.main.open(page),
            Errand::Review(id) => self.approval.open(id),
            Errand::Close(Kind::Main) => self.main.hide(),
            Errand::Close(Kind::Approval) => self.approval.hide(),
            Errand::Dismiss if self.waiting.is_empty() => self.approval.hide(),
            // One of the two is behind. The page hears of the next change, and says so again if it is right.
            Errand::Dismiss => {}
            Errand::CallBack(id) => self.order(Request::Deny { id, note: None }),
            Errand::SetPaused(paused) => self.order(Request::SetPaused { account: None, paused }),
            Errand::Lock => self.order(Request::Lock),
            Errand::Quit => self.app.exit(0),
        }
    }

    /// Makes a call for the menu, which has no other place than a notification to report a failure.
    fn order(&self, request: Request) {
        let owner = self.owner.clone();
        async_runtime::spawn(async move {
            if let Err(error) = owner.ask::<serde_json::Value>(request, None).await {
                notify::show("That was not done", &error.message);
            }
        });
    }
}
