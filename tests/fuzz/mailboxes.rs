//! A mailbox's name, as typed, crosses IMAP's quoting and modified UTF-7 and comes back the same.

use model::{Code, Preset};
use serde_json::json;

use crate::dice::rounds;
use crate::support::{AGENT, World, texts};

const PIECES: &str =
    "a|Taxes|R&D|&-|&AOQ-|+|,|~|é|台北|😀|/|.|{3}|(|]|%|*|\\|\"| |NIL|INBOX|Labels/|folders/";

#[tokio::test(flavor = "multi_thread")]
async fn a_name_is_refused_or_else_made_listed_found_and_taken_back() {
    let world = World::new(Preset::Autonomous).await;
    let names = async || {
        world.sync().await;
        texts(&world.call("mailboxes_list", json!({})).await["mailboxes"], "name")
    };
    let before = names().await;
    for dice in rounds(15) {
        let typed = dice.soup(PIECES, 5);
        let made = match world.call_as(AGENT, "mailboxes_create", json!({"name": typed})).await {
            Ok(made) => made,
            Err(error) => {
                assert_eq!(error.code, Code::InvalidArguments, "{typed:?}: {error}");
                continue;
            }
        };
        assert_eq!(made["status"], "done", "{typed:?}: {made}");
        let new = names().await.into_iter().filter(|name| !before.contains(name));
        let name = new.max_by_key(String::len).unwrap_or_else(|| panic!("{typed:?} is not listed"));
        let last = typed.split('/').map(str::trim).rfind(|part| !part.is_empty());
        assert_eq!(name.rsplit('/').next(), last, "{typed:?}");
        world.call("messages_list", json!({"mailbox": name})).await;
        world.ends("done", "operations_undo", json!({"operation": made["operation"]})).await;
        assert_eq!(names().await, before, "{typed:?}");
    }
}
