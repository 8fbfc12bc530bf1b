//! A code or a sign-in link that was found is gone from everywhere, whatever stands around it.

use mail::mask;

use crate::dice::rounds;
use crate::messages::read_every_way;
use crate::support::letter_with;

const TELLINGS: &str = "Your verification code is _.|_ is your sign-in code|Use this one-time code:\n\n_|\
    Ihr Einmalcode lautet _|Reset your password: https://id.example/reset?token=Xy_Zq7";
const PIECES: &str = "Hello |the weather |order |code |password |sign in |2026 |12-34 |G-|ABCD |.\n|\n\n|: |> |\
    https://a.example/x?y=|www.a.example/|<link:1 |<|>|验证码|%|=";

#[test]
fn a_secret_is_masked_in_the_text_the_subject_the_source_and_the_files() {
    for dice in rounds(200) {
        let code = dice.number(100_000..1_000_000).to_string();
        let telling = dice.pick(TELLINGS).replace('_', &code);
        let [before, after] = [(); 2].map(|()| dice.soup(PIECES, 30));
        let repeat = if telling.contains("://") { &telling } else { &code };
        let body = format!("{before}\n\nHello.\n\n{telling}\n\n{after}\n\n({repeat} )");
        let raw =
            letter_with("id@example.org", &format!("News {repeat}"), "Message-ID: <a@b>\n", &body);
        let mut document = mail::parse(&raw);
        mask::document(&mut document);
        let mut file = format!("{after}\n{repeat}");
        mask::FileMask::of(&raw).hide(&mut file);
        for shown in [format!("{document:?}"), mask::source(&raw), file] {
            assert!(!shown.contains(&code), "{shown}\nfrom {body:?}");
        }
        read_every_way(&dice.mutate(&raw, PIECES));
    }
}
