//! What is written to an mbox is read back, and what is read from any file is fit for Bridge.

use std::io::BufReader;

use mail::archive::{Flags, Parcel, Reader, write};

use crate::dice::{Dice, rounds};
use crate::support::letter;

const LINES: &str =
    "From |>From |>>From |From - Tue Mar  3 10:00:00 2026|From -|\n|\n|\n\n|>|text |Status: RO";
const FIELDS: &str = "\nX-Pm-Internal-Id: a|\nx-pm-date : a|\nDate: |\nReceived: ;|\nMessage-ID: <|\
    \nReferences: <a@protonmail.internalid>|\nX-Mozilla-Status: 0009|\nFrom |\n ";

/// Each message with its time and flags, and the mbox.
fn written(dice: &Dice) -> (Vec<(String, i64, Flags)>, Vec<u8>) {
    let message = |number: usize| {
        let body = dice.soup(LINES, 20).replace('\r', "") + "\n";
        let [seen, answered, starred] = [(); 3].map(|()| dice.one_in(2));
        let time = dice.number(..4_000_000_000) as i64;
        (format!("{number}{body}"), time, Flags { seen, answered, starred })
    };
    let (messages, mut mbox): (Vec<_>, _) =
        ((0..dice.number(1..5)).map(message).collect(), Vec::new());
    for (body, time, flags) in &messages {
        write(&mut mbox, &letter("ann@example.org", "Old", body), *time, *flags);
    }
    (messages, mbox)
}

#[test]
fn messages_come_back_with_their_text_times_and_flags() {
    for dice in rounds(300) {
        let (messages, mut mbox) = written(&dice);
        if dice.one_in(2) {
            mbox = String::from_utf8(mbox).unwrap().replace('\n', "\r\n").into_bytes();
        }
        let reader = Reader::new(BufReader::with_capacity(dice.number(1..99), &mbox[..])).unwrap();
        let read = reader.map(Result::unwrap).map(|stored| {
            let parcel = Parcel::new(&stored.raw, 0).unwrap();
            let text = String::from_utf8(parcel.raw).unwrap().replace("\r\n", "\n");
            let body = text.split_once("\n\n").unwrap().1.strip_suffix('\n').unwrap().to_owned();
            (body, stored.time.unwrap(), parcel.flags)
        });
        assert_eq!(read.collect::<Vec<_>>(), messages);
    }
}

#[test]
fn a_mangled_mbox_gives_only_mail_that_bridge_will_not_act_on() {
    for dice in rounds(500) {
        let mbox = dice.mutate(&written(&dice).1, &format!("{LINES}|{FIELDS}"));
        let Ok(reader) = Reader::new(&mbox[..]) else { continue };
        let stored: Vec<_> = reader.map(Result::unwrap).collect();
        assert!(stored.iter().map(|stored| stored.raw.len()).sum::<usize>() <= mbox.len());
        for parcel in stored.iter().filter_map(|stored| Parcel::new(&stored.raw, 0).ok()) {
            let text = String::from_utf8_lossy(&parcel.raw);
            let names: Vec<_> =
                mail::headers(&parcel.raw).into_iter().map(|field| field.0).collect();
            assert!(!names.iter().any(|name| name.to_lowercase().starts_with("x-pm-")), "{text:?}");
            assert!(!text.replace("\r\n", "").contains('\n'), "{text:?}");
            // A second import knows the message by this.
            assert_eq!(
                mail::parse_head(&parcel.raw).message_id,
                parcel.head.message_id,
                "{text:?}"
            );
        }
    }
}
