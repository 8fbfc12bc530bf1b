//! Posting to a webhook: over HTTPS to a public address, or over HTTP to this computer.

use model::{Code, Error, Result};
use tokio::net::TcpStream;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use url::{Host, Url};

use crate::{Client, DEADLINE, address, is_public, post};

const LONGEST_ADDRESS: usize = 500;

/// The address as it would be contacted, if it is acceptable.
pub fn check(url: &str) -> Result<String> {
    parse(url).map(String::from)
}

/// Posts JSON with its signature. Only a 2xx answer is success, so no redirect is followed.
pub async fn deliver(url: &str, signature: &str, json: String) -> Result<()> {
    let url = parse(url)?;
    let headers = [("content-type", "application/json"), ("drawbridge-signature", signature)];
    let exchange = async {
        if is_local(&url) {
            let addresses = url.socket_addrs(|| None).ok()?;
            post(TcpStream::connect(&*addresses).await.ok()?, &url, &headers, json).await.ok()
        } else {
            let client = spawn_blocking(Client::default).await.ok()?;
            post(client.connect(&url).await.ok()?, &url, &headers, json).await.ok()
        }
    };
    let fault = match timeout(DEADLINE, exchange).await.ok().flatten() {
        Some(status) if status.is_success() => return Ok(()),
        Some(status) => format!("answered with status {}", status.as_u16()),
        None => "cannot be reached".to_owned(),
    };
    Err(Error::new(Code::Conflict, format!("The receiver {fault}; it will be tried again.")))
}

fn parse(url: &str) -> Result<Url> {
    let local = Url::parse(url.trim()).ok().filter(is_local);
    let url = local.or_else(|| address::parse(url, is_public).ok());
    url.filter(|url| url.as_str().len() <= LONGEST_ADDRESS).ok_or_else(|| {
        Error::invalid(format!(
            "A webhook is https:// to a public host or http://127.0.0.1:PORT, with no user name and \
             at most {LONGEST_ADDRESS} characters; give such an address."
        ))
    })
}

/// A name could come to mean another computer, so only a loopback address counts.
fn is_local(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        _ => false,
    };
    is_loopback && url.scheme() == "http" && !url.authority().contains('@')
}
