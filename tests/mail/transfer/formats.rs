//! Files as mail programs and editors leave them.

use mail::archive::{self, Flags, MAX_MESSAGE_BYTES, Parcel, Reader};

const FIRST: &str = "From: ann@example.org\nDate: Tue, 3 Mar 2026 10:00:00 +0000\nSubject: One\n\n";
const SECOND: &str = "From: bob@example.net\nSubject: Two\n\nNo date.\n";
const NOON: i64 = 1_772_625_600;

fn parcels(file: &[u8]) -> Vec<Parcel> {
    let stored = Reader::new(file).unwrap().map(Result::unwrap);
    stored.map(|stored| Parcel::new(&stored.raw, stored.time.unwrap_or(NOON)).unwrap()).collect()
}

fn sources(file: &str) -> Vec<String> {
    parcels(file.as_bytes()).into_iter().map(|one| String::from_utf8(one.raw).unwrap()).collect()
}

fn file(separator: &str, headers: &str) -> String {
    let body = "Hello.\n\n>From here on,\n>>From there.\n";
    format!("{separator}\n{headers}{FIRST}{body}\n{separator}\n{headers}{SECOND}\n")
}

#[test]
fn every_dialect_gives_the_same_messages() {
    let clean = file("From MAILER-DAEMON Wed Mar  4 12:00:00 2026", "");
    let expected = sources(&clean);
    assert_eq!(expected.len(), 2);
    assert!(expected[0].ends_with("\r\n\r\nHello.\r\n\r\nFrom here on,\r\n>From there.\r\n"));
    assert_eq!(mail::parse_head(expected[1].as_bytes()).date, Some(NOON));
    let thunderbird = "X-Mozilla-Status: 0000\nX-Mozilla-Status2: 00000000\nX-Mozilla-Keys:   \n";
    let deleted =
        format!("From - Wed Mar 04 12:00:00 2026\nX-Mozilla-Status: 0009\n{FIRST}Gone\n\n");
    for variant in [
        file("From - Wed Mar 04 12:00:00 2026", thunderbird),
        file("From ", thunderbird),
        file("From ann@example.org Wed Mar  4 12:00 2026", "Content-Length: 9\n"),
        file("From 1790000000000000001@xxx Wed Mar 04 12:00:00 +0000 2026", ""),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r\r\n"),
        clean.replace("\n>From here", "\nFrom here"),
        clean.replace("\n\nFrom MAILER", "\nFrom MAILER"),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
        format!("\n\n{clean}"),
        format!("{deleted}{clean}"),
    ] {
        assert_eq!(sources(&variant), expected, "{variant}");
    }
}

#[test]
fn flags_are_read_as_each_program_keeps_them() {
    for (headers, [seen, answered, starred]) in [
        ("", [false; 3]),
        ("Status: RO\nX-Status: AF\n", [true; 3]),
        ("Status: O\n", [false; 3]),
        ("X-Mozilla-Status: 0005\n", [true, false, true]),
        ("X-Gmail-Labels: Inbox,Opened,Starred\n", [true, false, true]),
        ("X-Gmail-Labels: Inbox,\n Unread\n", [false; 3]),
    ] {
        let flags = parcels(file("From -", headers).as_bytes())[0].flags;
        assert_eq!(flags, Flags { seen, answered, starred }, "{headers}");
    }
}

#[test]
fn what_is_written_reads_back_and_a_sender_forges_nothing() {
    let body = "a\r\n\r\nFrom x Tue Mar  3 10:00:00 2026\r\n>From b\r\n\r\n";
    let raw =
        format!("X-Mozilla-Status: 0008\r\nStatus: R\r\n{}{body}", FIRST.replace('\n', "\r\n"));
    let (mut file, flags) = (Vec::new(), Flags { seen: false, answered: true, starred: true });
    archive::write(&mut file, raw.as_bytes(), NOON, flags);
    let [read] = &parcels(&file)[..] else { panic!("not one message") };
    assert!(read.raw.ends_with(body.as_bytes()));
    assert_eq!(read.flags, flags);
}

#[test]
fn bridges_own_fields_are_removed() {
    let fields = "X-Pm-Gluon-Id: 1\nx-pm-internal-id : 2\n 3\nMessage-Id: <2@protonmail.internalid>\n\
        References: <a@example.org> <2@protonmail.internalid>\n";
    let raw = Parcel::new(format!("{fields}{SECOND}").as_bytes(), NOON).unwrap().raw;
    let raw = String::from_utf8(raw).unwrap();
    assert!(!raw.to_lowercase().contains("x-pm-") && !raw.contains("internalid"), "{raw}");
    assert!(raw.starts_with("Received: ") && raw.contains("References: <a@example.org>\r\n"));
}

#[test]
fn lone_carriage_returns_are_refused_by_name() {
    let refused = Parcel::new(SECOND.replace('\n', "\r").as_bytes(), NOON).err().unwrap();
    assert!(refused.message.contains("CR alone"));
    let file = file("From -", "").replace('\n', "\r");
    assert!(Reader::new(file.as_bytes()).err().unwrap().to_string().contains("CR alone"));
}

#[test]
fn an_oversized_message_is_refused_and_the_next_is_read() {
    let mut file = format!("From -\n{FIRST}").into_bytes();
    file.extend(vec![b'x'; MAX_MESSAGE_BYTES + (1 << 20)]);
    file.extend(format!("\n\nFrom -\n{SECOND}").bytes());
    let read = Reader::new(&file[..]).unwrap().map(|one| Parcel::new(&one.unwrap().raw, 0).is_ok());
    assert_eq!(read.collect::<Vec<_>>(), [false, true]);
}
