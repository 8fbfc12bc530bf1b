//! What goes wrong around a host that keeps running.

use model::Preset;
use serde_json::json;

use crate::rig::Rig;

#[tokio::test(flavor = "multi_thread")]
async fn a_restart_of_bridge_needs_none_of_the_host() {
    let rig = Rig::new(Preset::Autonomous).await;
    rig.bridge.restart().await;
    rig.sync().await;
    let archived = rig.call("messages_archive", json!({"query": "subject:Lunch"})).await.unwrap();
    assert_eq!(archived["status"], "done", "{archived}");
    rig.check().await;
}
