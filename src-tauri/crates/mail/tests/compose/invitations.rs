//! Answers to calendar invitations.

use drawbridge_mail::compose::{Answer, answer_invitation, reopen};
use model::Code;

use crate::{letter, own, send};

fn invitation(method: &str) -> Vec<u8> {
    format!(
        "Content-Type: text/calendar; method={method}\n\nBEGIN:VCALENDAR\nMETHOD:{method}\n\
         BEGIN:VTIMEZONE\nTZID:Oslo\nEND:VTIMEZONE\nBEGIN:VEVENT\nUID:u-1\nSEQUENCE:3\n\
         RECURRENCE-ID;TZID=Oslo:20270201T100000\nDTSTART;TZID=Oslo:20270201T110000\n\
         SUMMARY:Tea\\, cake\\nATTENDEE:x {}\nORGANIZER;CN=\"Lee, Ann\":mailto:ann@example.org\n\
         ATTENDEE:mailto:bo@example.org\nATTENDEE;RSVP=TRUE:mailto:robin@example.com\n\
         END:VEVENT\nEND:VCALENDAR\n",
        "é".repeat(80)
    )
    .into_bytes()
}

#[test]
fn an_answer_names_the_occurrence_and_speaks_only_for_the_owner() {
    for (answer, status) in [
        (Answer::Accept, "ACCEPTED"),
        (Answer::Decline, "DECLINED"),
        (Answer::Tentative, "TENTATIVE"),
    ] {
        let file =
            answer_invitation(&invitation("REQUEST"), &own()[0], answer, 1_800_000_000).unwrap();
        let ics = String::from_utf8(file.bytes.clone()).unwrap();
        assert!(ics.split("\r\n").all(|line| line.len() <= 75));
        let expected = format!(
            "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Drawbridge//EN\nMETHOD:REPLY\n\
             BEGIN:VTIMEZONE\nTZID:Oslo\nEND:VTIMEZONE\nBEGIN:VEVENT\nUID:u-1\nSEQUENCE:3\n\
             DTSTAMP:20270115T080000Z\nSUMMARY:Tea\\, cake ATTENDEE:x {}\n\
             ORGANIZER;CN=\"Lee, Ann\":mailto:ann@example.org\n\
             ATTENDEE;PARTSTAT={status};CN=\"Robin Vale\":mailto:robin@example.com\n\
             RECURRENCE-ID;TZID=Oslo:20270201T100000\nDTSTART;TZID=Oslo:20270201T110000\n\
             END:VEVENT\nEND:VCALENDAR\n",
            "é".repeat(80)
        );
        assert_eq!(ics.replace("\r\n ", ""), expected.replace('\n', "\r\n"));
        let files = [file];
        assert_eq!(reopen(&send(&letter(), &files)).1, files);
    }
}

#[test]
fn a_cancellation_or_plain_mail_cannot_be_answered() {
    for raw in [invitation("CANCEL"), send(&letter(), &[])] {
        let error = answer_invitation(&raw, &own()[0], Answer::Accept, 0).unwrap_err();
        assert_eq!(error.code, Code::InvalidArguments);
    }
}
