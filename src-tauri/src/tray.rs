//! The tray icon and its menu.

use std::panic::{AssertUnwindSafe, catch_unwind};

use model::Code;
use model::owner::Overview;
use tauri::AppHandle;
use tauri::image::Image;
use tauri::menu::{Menu, MenuItem, PredefinedMenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};

use crate::desk::{Errand, Errands, Waiting};

/// Square icons, one under another, in the order of [`State::tile`].
#[cfg(not(target_os = "macos"))]
const SHEET: &[u8] = include_bytes!("../../icons/tray.png");
#[cfg(target_os = "macos")]
const SHEET: &[u8] = include_bytes!("../../icons/tray-template.png");

/// What the icon says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Ready,
    Paused,
    Locked,
    Unreachable,
    Waiting(usize),
}

impl State {
    fn of(overview: &Overview, waiting: usize) -> Self {
        if waiting > 0 {
            Self::Waiting(waiting)
        } else if overview.locked {
            Self::Locked
        } else if !overview.accounts.is_empty()
            && overview.accounts.iter().all(|account| account.paused)
        {
            Self::Paused
        } else if problem(overview).is_some() {
            Self::Unreachable
        } else {
            Self::Ready
        }
    }

    fn tile(self) -> usize {
        match self {
            Self::Ready => 0,
            Self::Paused => 1,
            Self::Locked => 2,
            Self::Unreachable => 3,
            Self::Waiting(count) => 3 + count,
        }
    }

    fn label(self) -> String {
        match self {
            Self::Ready => "Ready".to_owned(),
            Self::Paused => "Paused".to_owned(),
            Self::Locked => "Locked".to_owned(),
            Self::Unreachable => "Mail is out of reach".to_owned(),
            Self::Waiting(1) => "1 request is waiting".to_owned(),
            Self::Waiting(count) => format!("{count} requests are waiting"),
        }
    }
}

/// One line of the menu. Without an errand it is a heading.
type Line = (String, Option<Errand>);

/// The icon in the tray.
pub struct Tray {
    icon: TrayIcon,
    state: Option<State>,
    groups: Vec<Vec<Line>>,
}

impl Tray {
    /// Puts up the icon, where the desktop allows it. Call it on the main thread.
    pub fn new(app: &AppHandle, errands: Errands) -> Option<Self> {
        let build = || {
            TrayIconBuilder::with_id("drawbridge")
                .icon_templated(picture(State::Ready)?)
                .menu(&Menu::new(app)?)
                .on_menu_event(move |_, event| {
                    if let Ok(errand) = serde_json::from_str(event.id.as_ref()) {
                        errands.send(errand);
                    }
                })
                .build(app)
        };
        // On Linux the tray's library is loaded here, with a panic if it is missing.
        let Ok(Ok(icon)) = catch_unwind(AssertUnwindSafe(build)) else {
            eprintln!(
                "Drawbridge runs without a tray icon; to have one on Linux, install libayatana-appindicator3."
            );
            return None;
        };
        Some(Self { icon, state: None, groups: Vec::new() })
    }

    /// Brings the icon and the menu up to date. What has not changed is left alone, as the menu may be open.
    pub fn show(&mut self, overview: &Overview, waiting: &[Waiting]) {
        let state = State::of(overview, waiting.len());
        let groups = menu(state, overview, waiting);
        let mut update = || {
            if self.state.replace(state) != Some(state) {
                self.set_state(state)?;
            }
            if self.groups != groups {
                self.groups.clone_from(&groups);
                self.set_menu()?;
            }
            tauri::Result::Ok(())
        };
        if let Err(error) = update() {
            tracing::error!(%error, "the tray was not updated");
        }
    }

    fn set_state(&self, state: State) -> tauri::Result<()> {
        self.icon.set_icon_templated(Some(picture(state)?))?;
        self.icon.set_tooltip(Some(format!("Drawbridge: {}", state.label())))?;
        // A template icon has one colour and no room for a digit, so the count stands beside it.
        if cfg!(target_os = "macos") {
            self.icon.set_title(Some(if let State::Waiting(count) = state {
                count.to_string()
            } else {
                String::new()
            }))?;
        }
        Ok(())
    }

    fn set_menu(&self) -> tauri::Result<()> {
        let app = self.icon.app_handle();
        let menu = Menu::new(app)?;
        for (index, group) in self.groups.iter().enumerate() {
            if index > 0 {
                menu.append(&PredefinedMenuItem::separator(app)?)?;
            }
            for (text, errand) in group {
                // The id is the errand itself, so a click on a menu that has since been replaced still means what it said.
                let id = serde_json::to_string(errand)?;
                menu.append(&MenuItem::with_id(
                    app,
                    id,
                    text.replace('&', "&&"),
                    errand.is_some(),
                    None::<&str>,
                )?)?;
            }
        }
        self.icon.set_menu(Some(menu))
    }
}

/// The state's tile. A count past the end of the sheet gets the last.
fn picture(state: State) -> tauri::Result<Image<'static>> {
    let sheet = Image::from_bytes(SHEET)?;
    let side = sheet.width();
    let tile =
        sheet.rgba().chunks_exact((side * side * 4) as usize).take(state.tile() + 1).next_back();
    Ok(Image::new_owned(tile.unwrap_or_default().to_vec(), side, side))
}

/// Why mail is out of reach, as a line of the menu.
fn problem(overview: &Overview) -> Option<&'static str> {
    let accounts = overview.accounts.iter().flat_map(|account| &account.problem);
    match overview.problem.iter().chain(accounts).next() {
        _ if !overview.configured => Some("Set Up Drawbridge…"),
        Some(error) if error.code == Code::BridgeUnreachable => Some("Bridge Is Unreachable…"),
        other => other.map(|_| "Show the Problem…"),
    }
}

/// The menu's lines, in groups.
fn menu(state: State, overview: &Overview, waiting: &[Waiting]) -> Vec<Vec<Line>> {
    let line = |text: &str, errand| (text.to_owned(), Some(errand));

    let mut status = vec![(state.label(), None)];
    status.extend(waiting.iter().map(|Waiting { id, client, summary }| {
        line(&format!("{client}: {summary}…"), Errand::Review(Some(id.clone())))
    }));
    status.extend(
        problem(overview)
            .filter(|_| !overview.locked)
            .map(|text| line(text, Errand::Open(Some("overview".to_owned())))),
    );

    let delayed = overview.delayed.iter().map(|send| {
        line(&format!("Call Back: {}", send.summary), Errand::CallBack(send.id.clone()))
    });

    let any_account = |paused| overview.accounts.iter().any(|account| account.paused == paused);
    let controls = [
        (!overview.locked && any_account(false)).then(|| line("Pause", Errand::SetPaused(true))),
        (!overview.locked && any_account(true)).then(|| line("Resume", Errand::SetPaused(false))),
        (!overview.locked && overview.configured).then(|| line("Lock", Errand::Lock)),
        overview.locked.then(|| line("Unlock…", Errand::Review(None))),
    ];

    let groups = [
        status,
        delayed.collect(),
        controls.into_iter().flatten().collect(),
        vec![line("Open Drawbridge", Errand::Open(None)), line("Quit Drawbridge", Errand::Quit)],
    ];
    groups.into_iter().filter(|group| !group.is_empty()).collect()
}
