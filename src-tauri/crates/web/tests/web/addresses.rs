use drawbridge_web::{Client, check, is_public};
use model::Code;

const PUBLIC: &str = "1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 \
    172.32.0.0 198.20.0.0 223.255.255.255 2606:4700::1111 2001:200::1 ::ffff:1.1.1.1 64:ff9b::101:101";

const NOT_PUBLIC: &str = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.9.9.9 \
    168.63.129.16 169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 \
    192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 \
    :: ::1 ::1.1.1.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 \
    100::1 2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 fc00::1 fd00::1 fe80::1 fec0::1 ff02::1";

#[test]
fn only_hosts_on_the_internet_are_public() {
    let default = Client::default();
    for (addresses, expected) in [(PUBLIC, true), (NOT_PUBLIC, false)] {
        for address in addresses.split_whitespace() {
            let ip = address.parse().unwrap();
            assert_eq!(is_public(ip), expected, "{address}");
            assert_eq!((default.allows)(ip), expected, "{address}");
        }
    }
}

#[test]
fn an_acceptable_link_gives_its_host_in_ascii() {
    for (link, host) in [
        ("https://lists.example.com/u?id=1#x", "lists.example.com"),
        (" HTTPS://Example.COM:8443/\r\n", "example.com"),
        ("https://b\u{fc}cher.example/", "xn--bcher-kva.example"),
        ("https://example.com\\@localhost/", "example.com"),
        ("https://1.1.1.1/", "1.1.1.1"),
    ] {
        assert_eq!(check(link).as_deref(), Ok(host));
    }
}

#[test]
fn other_links_are_refused_without_being_quoted() {
    let long = format!("https://example.com/{}", "x".repeat(9000));
    let local = "localhost LOCALHOST. a.localhost router printer.local db.internal nas.home.arpa \
        127.0.0.1 127.1 0x7f.1 2130706433 0177.0.0.1 %31%32%37.0.0.1 \u{ff11}\u{ff10}.0.0.1 \
        [::1] [::ffff:192.168.0.1]";
    let local: Vec<String> =
        local.split_whitespace().map(|host| format!("https://{host}/token")).collect();
    let others = [
        ("", "not a valid"),
        ("example.com/token", "not a valid"),
        ("https://example.com/token\r\nCookie: x", "not a valid"),
        (&long, "not a valid"),
        ("http://example.com/token", "HTTPS"),
        ("file:///token", "HTTPS"),
        ("https://bank.example@example.com/token", "user name"),
        ("https://:secret@example.com/token", "user name"),
    ];
    for (link, reason) in local.iter().map(|link| (link.as_str(), "local or private")).chain(others)
    {
        let error = check(link).unwrap_err();
        assert_eq!(error.code, Code::InvalidArguments);
        assert!(
            error.message.contains(reason) && !error.message.contains("token"),
            "{link}: {error}"
        );
    }
}
