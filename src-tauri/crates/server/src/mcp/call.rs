//! One tool call, with its progress and its cancellation.

use std::convert::Infallible;
use std::future::pending;
use std::time::Duration;

use axum::http::request::Parts;
use model::{Result, ToolOutput};
use rmcp::model::{CallToolRequestParams, ProgressNotificationParam, RequestId};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Context, Handler, standby};
use crate::host;

const FIRST_PROGRESS: Duration = Duration::from_millis(250);
const NEXT_PROGRESS: Duration = Duration::from_secs(10);
/// How long the notice of a cancellation may lag behind its effect: rmcp hands it over in another task.
const NOTICE_LAG: Duration = Duration::from_secs(1);
const NOTICES_KEPT: usize = 256;

impl Handler {
    /// Runs a call until it answers, or until nobody can be answered any more.
    pub(super) async fn call(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<ToolOutput> {
        let _job = self.host.workload.admit().ok_or_else(host::stopping)?;
        let cancel = CancellationToken::new();
        let arguments = request.arguments.unwrap_or_default();
        let abandoned = async {
            context.ct.cancelled().await;
            if self.host.stopped.run_until_cancelled(self.is_withdrawn(context)).await == Some(true)
            {
                cancel.cancel();
                // The engine's call has to go on, so that it can withdraw the request.
                self.host.stopped.cancelled().await;
            }
        };
        tokio::select! {
            biased;
            result = self.host.engine.call(&self.caller, &request.name, arguments, cancel.clone()) => result,
            () = abandoned => Err(standby::interrupted()),
            never = report_progress(context) => match never {},
        }
    }

    pub(super) fn note_cancelled(&self, id: RequestId) {
        self.cancelled.send_modify(|ids| {
            ids.truncate(NOTICES_KEPT - 1);
            ids.push_front(id);
        });
    }

    /// Whether the client itself ended the request. rmcp gives the same signal for a lost connection.
    async fn is_withdrawn(&self, context: &Context) -> bool {
        // HTTP without a session has no notice: closing the response is how its client cancels.
        if context.extensions.get::<Parts>().is_some() && self.announcer.get().is_none() {
            return true;
        }
        let mut cancelled = self.cancelled.subscribe();
        timeout(NOTICE_LAG, cancelled.wait_for(|ids| ids.contains(&context.id))).await.is_ok()
    }
}

/// Shows a client that asked for progress that its call is still alive.
async fn report_progress(context: &Context) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return pending().await };
    sleep(FIRST_PROGRESS).await;
    let mut progress = 0.0;
    loop {
        progress += 1.0;
        let notice = ProgressNotificationParam::new(token.clone(), progress);
        let _ = context
            .peer
            .notify_progress(notice.with_message("Waiting for the owner or for Bridge"))
            .await;
        sleep(NEXT_PROGRESS).await;
    }
}
