//! Lock and sleep signals from logind and the screensavers.
//!
//! A proxy passes on only what the owner of its bus name sends. But any process can take a name
//! that is free on the session bus, so the screen is unlocked only once every source that called it
//! locked has taken that back.

use std::collections::{BTreeSet, HashMap};

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use zbus::proxy::{Builder, CacheProperties};
use zbus::zvariant::{OwnedObjectPath, OwnedValue};
use zbus::{Connection, Message, Proxy};

use super::system_bus;
use crate::session::{Observer, Signal};

const LOGIND: &str = "org.freedesktop.login1";
const SCREENSAVERS: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
];

/// Signals, each with the bus name that it came from.
type Source = BoxStream<'static, (&'static str, Signal)>;

pub fn watch(on: Observer) {
    let _ = std::thread::Builder::new()
        .name("session".to_owned())
        .spawn(move || async_io::block_on(relay(on)));
}

async fn relay(on: Observer) {
    let mut sources = Vec::new();
    // Either bus may be missing, and a service has no session of its own. What was found still counts.
    let _ = follow_logind(&mut sources).await;
    let _ = follow_screensavers(&mut sources).await;
    let mut signals = stream::select_all(sources);
    let mut locked_by = BTreeSet::new();
    while let Some((source, signal)) = signals.next().await {
        let is_news = match signal {
            Signal::ScreenLocked => locked_by.insert(source),
            Signal::ScreenUnlocked => locked_by.remove(source) && locked_by.is_empty(),
            Signal::Sleeping => true,
        };
        if is_news {
            on(signal);
        }
    }
}

async fn follow_logind(sources: &mut Vec<Source>) -> zbus::Result<()> {
    let bus = system_bus().await?;
    let manager =
        proxy(&bus, LOGIND, "/org/freedesktop/login1", "org.freedesktop.login1.Manager").await?;
    let sleeping = |message: &Message| flag(message)?.then_some(Signal::Sleeping);
    sources.push(follow(&manager, LOGIND, "PrepareForSleep", sleeping).await?);

    let path: OwnedObjectPath = manager.call("GetSession", &"auto").await?;
    let session = proxy(&bus, LOGIND, &path, "org.freedesktop.login1.Session").await?;
    sources.push(follow(&session, LOGIND, "Lock", |_| Some(Signal::ScreenLocked)).await?);
    sources.push(follow(&session, LOGIND, "Unlock", |_| Some(Signal::ScreenUnlocked)).await?);
    let properties = proxy(&bus, LOGIND, &path, "org.freedesktop.DBus.Properties").await?;
    sources.push(
        follow(&properties, LOGIND, "PropertiesChanged", |message| {
            locked_hint(message).map(screen)
        })
        .await?,
    );
    Ok(())
}

async fn follow_screensavers(sources: &mut Vec<Source>) -> zbus::Result<()> {
    let bus = Connection::session().await?;
    for name in SCREENSAVERS {
        let screensaver = proxy(&bus, name, &format!("/{}", name.replace('.', "/")), name).await?;
        sources.push(
            follow(&screensaver, name, "ActiveChanged", |message| flag(message).map(screen))
                .await?,
        );
    }
    Ok(())
}

async fn proxy(
    bus: &Connection,
    name: &'static str,
    path: &str,
    interface: &'static str,
) -> zbus::Result<Proxy<'static>> {
    let builder =
        Builder::new(bus).destination(name)?.path(path.to_owned())?.interface(interface)?;
    builder.cache_properties(CacheProperties::No).build().await
}

async fn follow(
    proxy: &Proxy<'static>,
    source: &'static str,
    member: &'static str,
    read: fn(&Message) -> Option<Signal>,
) -> zbus::Result<Source> {
    let messages = proxy.receive_signal(member).await?;
    Ok(messages
        .filter_map(move |message| {
            std::future::ready(read(&message).map(|signal| (source, signal)))
        })
        .boxed())
}

fn screen(locked: bool) -> Signal {
    if locked { Signal::ScreenLocked } else { Signal::ScreenUnlocked }
}

fn flag(message: &Message) -> Option<bool> {
    message.body().deserialize().ok()
}

fn locked_hint(message: &Message) -> Option<bool> {
    let (_, changed, _): (String, HashMap<String, OwnedValue>, Vec<String>) =
        message.body().deserialize().ok()?;
    bool::try_from(changed.get("LockedHint")?).ok()
}
