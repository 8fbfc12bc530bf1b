//! Finding and reading mail, and the mirror behind that.

mod cases;
mod depths;
mod files;
mod paging;
mod search;
mod sync;
mod threads;

use model::owner::Request;
use model::{Depth, Preset};
use serde_json::Value;
use simulator::{Action, Fault, Protocol, Simulator, When};

use crate::support::{World, letter_with};

const DEPTHS: [Depth; 3] = [Depth::Live, Depth::Metadata, Depth::Index];

async fn reader(bridge: Simulator, depth: Depth) -> World {
    World::on(bridge, Preset::Reader, depth).await
}

async fn switch(world: &World, storage: Depth) {
    world.owner::<()>(Request::SetStorage { account: None, storage }).await;
    world.sync().await;
}

/// The Date line of mail that was written this many minutes into March 2026.
fn dated(minutes: usize) -> String {
    let (day, hour, minute) = (1 + minutes / 1440, minutes / 60 % 24, minutes % 60);
    format!("Date: {day} Mar 2026 {hour:02}:{minute:02}:00 +0000\n")
}

/// A message with a short text and these files.
fn with_files(subject: &str, headers: &str, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = "--part\nContent-Type: text/plain\n\nPlease see the file.\n".to_owned();
    for (name, bytes) in files {
        let line = |bytes: &[u8]| bytes.iter().map(|byte| format!("={byte:02X}")).collect();
        body += &format!(
            "--part\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=\"{name}\"\n\
             Content-Transfer-Encoding: quoted-printable\n\n{}\n",
            bytes.chunks(25).map(line).collect::<Vec<String>>().join("=\n")
        );
    }
    let headers = format!("Content-Type: multipart/mixed; boundary=part\n{headers}");
    letter_with("Billing <billing@shop.example>", subject, &headers, &(body + "--part--"))
}

fn fault(command: &str, skip: usize, when: When, action: Action) -> Fault {
    Fault { protocol: Protocol::Imap, command: command.to_owned(), skip, when, action }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Every page of a result.
async fn pages(world: &World, tool: &str, mut arguments: Value) -> Vec<Value> {
    let mut pages = Vec::new();
    while pages.len() < 100 {
        pages.push(world.call(tool, arguments.clone()).await);
        let Some(cursor) = pages.last().unwrap().get("cursor") else { return pages };
        arguments["cursor"] = cursor.clone();
    }
    panic!("{tool} never ends");
}

/// One field of the items of all pages.
fn across<'a>(pages: &'a [Value], list: &str, field: &str) -> Vec<&'a str> {
    pages.iter().flat_map(|page| items(&page[list])).map(|item| text(&item[field])).collect()
}
