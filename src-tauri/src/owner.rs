//! The owner API, as the windows and the tray use it.

use model::owner::{Call, Proof, Request};
use model::{Error, Result};
use serde::de::DeserializeOwned;
use server::{Engine, Event, Surface};
use tokio::sync::broadcast;

/// The engine, seen from the owner's own desktop.
#[derive(Clone)]
pub struct Owner(Engine);

impl Owner {
    /// Wraps the host's engine.
    pub fn new(engine: Engine) -> Self {
        Self(engine)
    }

    /// Makes one call, whose answer is a `T`.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        request: Request,
        proof: Option<Proof>,
    ) -> Result<T> {
        let answer = self.0.owner(Call { request, proof }, Surface::Window).await?;
        serde_json::from_value(answer).map_err(Error::internal)
    }

    /// Subscribes to changes.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events()
    }
}
