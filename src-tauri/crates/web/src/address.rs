//! Which links and addresses a stranger's mail may make us contact. Nothing here does I/O.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use model::{Error, Result};
use url::{Host, Url};

const LONGEST_LINK: usize = 8192;

/// Endings of names that only a local network answers.
const LOCAL_ENDINGS: &[&str] = &[
    "alt",
    "arpa",
    "corp",
    "home",
    "internal",
    "intranet",
    "lan",
    "local",
    "localdomain",
    "localhost",
    "onion",
    "private",
];

/// Networks, with their prefix lengths, that are not hosts on the internet.
const SPECIAL_V4: &[([u8; 4], u32)] = &[
    ([0, 0, 0, 0], 8),        // this network
    ([10, 0, 0, 0], 8),       // private
    ([100, 64, 0, 0], 10),    // carrier-grade NAT
    ([127, 0, 0, 0], 8),      // loopback
    ([168, 63, 129, 16], 32), // Azure's host agent
    ([169, 254, 0, 0], 16),   // link-local
    ([172, 16, 0, 0], 12),    // private
    ([192, 0, 0, 0], 24),     // protocol assignments
    ([192, 0, 2, 0], 24),     // documentation
    ([192, 88, 99, 0], 24),   // 6to4 relays
    ([192, 168, 0, 0], 16),   // private
    ([198, 18, 0, 0], 15),    // benchmarking
    ([198, 51, 100, 0], 24),  // documentation
    ([203, 0, 113, 0], 24),   // documentation
    ([224, 0, 0, 0], 3),      // multicast, reserved and broadcast
];

/// The host that an unsubscribe link would contact, in ASCII, if the link is acceptable:
/// HTTPS, no user name, and no local or private name or address.
pub fn check(url: &str) -> Result<String> {
    let url = parse(url, is_public)?;
    Ok(url.host_str().unwrap_or_default().to_owned())
}

/// Whether an address is a host on the internet, and not this computer, its network or a tunnel.
pub fn is_public(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => is_public_v4(ip),
        IpAddr::V6(ip) => is_public_v6(ip),
    }
}

fn is_public_v4(ip: Ipv4Addr) -> bool {
    SPECIAL_V4.iter().all(|&(network, prefix)| {
        (ip.to_bits() ^ u32::from_be_bytes(network)).leading_zeros() < prefix
    })
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    match ip.segments() {
        // IPv4-mapped and NAT64 addresses lead to the IPv4 address at their end.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            is_public_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        // Protocol assignments with Teredo, 6to4, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => matches!(first, 0x2000..0x4000),
    }
}

/// Parses as a browser does, so `0x7f.1` and `2130706433` are seen for the addresses that they are.
pub fn parse(link: &str, allows: fn(IpAddr) -> bool) -> Result<Url> {
    let link = link.trim();
    let readable = link.len() <= LONGEST_LINK && !link.contains(char::is_control);
    let url = Some(link).filter(|_| readable).and_then(|link| Url::parse(link).ok());
    let url = url.ok_or_else(|| refusal("is not a valid web address"))?;
    if url.scheme() != "https" {
        return Err(refusal("does not use HTTPS"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(refusal("holds a user name, which can disguise its host"));
    }
    let allowed = match url.host() {
        Some(Host::Domain(name)) => is_public_name(name),
        Some(Host::Ipv4(ip)) => allows(ip.into()),
        Some(Host::Ipv6(ip)) => allows(ip.into()),
        None => false,
    };
    if allowed { Ok(url) } else { Err(not_public()) }
}

/// A name without a dot is completed by the local network's search domains.
fn is_public_name(name: &str) -> bool {
    name.trim_end_matches('.')
        .rsplit_once('.')
        .is_some_and(|(_, ending)| !LOCAL_ENDINGS.contains(&ending))
}

/// The refusal of a host that is local by its name, or by what its name resolves to.
pub fn not_public() -> Error {
    refusal("leads to a local or private address")
}

/// The link is not quoted: it is mail text, and often holds a token.
fn refusal(fault: &str) -> Error {
    Error::invalid(format!(
        "The unsubscribe link {fault}, so it is not followed; unsubscribe by mail, or mark the sender as spam."
    ))
}
