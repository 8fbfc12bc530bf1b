//! Editing an MCP client's file keeps all that the user wrote in it.

use server::clients::{App, Launcher, edited};

use crate::dice::{Dice, assert_in_order, rounds};

const PIECES: &str =
    "{|}|[|]|,|:|=|//|/*|\n  |- |---\n|&a |*a|<<: |drawbridge|mcp_servers|'''|? |>\n";

/// A format as people write it. Each `_` is something of the user's, and `=>` is where more lines go.
struct Grammar {
    app: App,
    document: &'static str,
    settings: &'static str,
    sections: &'static str,
    servers: &'static str,
}

const GRAMMARS: [Grammar; 3] = [
    Grammar {
        app: App::Cursor,
        document: "{=>}|// _\n{\n=>}\n|{\n=>\"_\": null\n}",
        settings: "\"_\": 1.50,|\t\"_\": [\"_\", {}], // _\n|/* _ */|\n|  \"_\": {\"mcpServers\": {\"_\": 1e3}},\n",
        sections: "|\"mcpServers\": {=>},|  \"mcpServers\": { // _\n=>  },\n",
        servers: "\"_\": {\"command\": \"_\"},|    // _\n|    \"_\": {\n      \"args\": [\"drawbridge\"]\n    },\n",
    },
    Grammar {
        app: App::Codex,
        document: "=>|_ = 'a' # _\n=>|=># _",
        settings: "[_]\n_ = 1.50\n|# _\n|\n|[[_]]\n_ = \"\"\"\n[mcp~servers.x]\n\"\"\"\n|[_]\n_ = 2026-03-01\n",
        sections: "=>|[mcp~servers] # _\n=>",
        servers: "[mcp~servers._]\ncommand = '_'\n|# _\n|[mcp~servers.\"_\".env]\n_ = { _ = 1 }\n",
    },
    Grammar {
        app: App::Hermes,
        document: "=>|---\n=>|# _\n=>_: end|=>_: a\n...\n",
        settings: "_: yes # _\n|# _\n|\n|_:\n- _\n|_: >\n  mcp~servers:\n  _\n|_: &_ [1, 2]\n|_:\n  mcp~servers: _\n",
        sections: "|mcp~servers:\n=>|\"mcp~servers\": # _\n=>|mcp~servers: {}\n",
        servers: "  _:\n    command: _\n|  # _\n|# _\n|\n|  _: {args: [_]}\n|  _:\n    args:\n    - _\n",
    },
];

/// An app, a file of its, and the user's words in that.
fn written(dice: &Dice) -> (App, String, Vec<String>) {
    let grammar = &GRAMMARS[dice.number(..GRAMMARS.len())];
    let some = |lines| (0..dice.number(..4)).map(|_| dice.pick(lines)).collect::<String>();
    let section = dice.pick(grammar.sections).replace("=>", &some(grammar.servers));
    let content = [some(grammar.settings), section, some(grammar.settings)].concat();
    let (mut text, mut words) = (dice.pick("|\u{feff}").to_owned(), Vec::new());
    for piece in dice.pick(grammar.document).replace("=>", &content).split_inclusive('_') {
        words.extend(piece.ends_with('_').then(|| format!("private{}x", words.len())));
        text += &piece.replace('_', words.last().map_or("", |word| word));
    }
    (grammar.app, text.replace('~', "_").replace('\n', dice.pick("\n|\r\n")), words)
}

fn launcher(dice: &Dice) -> Launcher {
    let folder = [(); 3].map(|()| dice.pick("Program Files|: |{|'|\"|\\|#|é|🎉|%")).concat();
    starting(format!("/{folder}/drawbridge"))
}

fn starting(program: String) -> Launcher {
    Launcher { program: program.into(), client: "ours".to_owned(), home: None, socket: None }
}

#[test]
fn adding_changing_and_removing_the_entry_keeps_every_setting_and_comment() {
    for dice in rounds(300) {
        let (app, original, words) = written(&dice);
        let mut text = original.clone();
        for launcher in [Some(launcher(&dice)), Some(launcher(&dice)), None] {
            text = edited(app, &text, launcher.as_ref())
                .unwrap_or_else(|error| panic!("{error}\n{launcher:?}\n{text}"));
            assert_in_order(&text, &words, &original);
            assert_eq!(text.contains("ours"), launcher.is_some(), "{text}");
            assert_eq!(edited(app, &text, launcher.as_ref()).as_ref(), Ok(&text));
            assert!(
                !original.contains('\r') || !text.replace("\r\n", "").contains('\n'),
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_mangled_file_is_edited_without_loss_or_refused_without_being_quoted() {
    for dice in rounds(500) {
        let (app, original, mut words) = written(&dice);
        let original = dice.mutate_text(&original, PIECES);
        words.retain(|word| original.contains(word));
        match edited(app, &original, Some(&launcher(&dice))) {
            // What stood in an entry of our name is ours.
            Ok(_) if original.contains("drawbridge") => {}
            Ok(text) => assert!(words.iter().all(|word| text.contains(word)), "{original}\n{text}"),
            Err(error) => assert!(!error.message.contains("private"), "{error}"),
        }
    }
}

#[test]
fn the_entry_goes_before_the_mark_that_ends_a_yaml_document() {
    let text =
        edited(App::Goose, "a: b\n...\n", Some(&starting("/drawbridge".to_owned()))).unwrap();
    assert!(text.starts_with("a: b\nextensions:\n") && text.ends_with("\n...\n"), "{text}");
}
