//! The rounds of a test, and the random choices within one.

use std::cell::{Cell, RefCell};
use std::ops::RangeBounds;
use std::sync::Once;
use std::{env, panic, thread};

/// Characters that change length when folded, that nobody sees, or that end a string or a line.
const AWKWARD: &str = "é|İ|ß|ǆ|旅|🎉|٣|１|\u{301}|\u{a0}|\u{200d}|\u{202e}|\u{2028}|\u{85}|\u{feff}|\0|\t|\r|\n|\r\n| |\"|'|\\|#|&|%|*";

thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });

/// One round's choices.
pub struct Dice {
    seed: u64,
    random: RefCell<fastrand::Rng>,
}

/// The rounds of a test that usually has so many.
pub fn rounds(usual: u64) -> impl Iterator<Item = Dice> {
    // The mail reader contains its panics, so only a hook can see them.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            report(panic);
        }));
    });
    let setting = |name| env::var(name).map_or(1, |value| value.parse::<u64>().expect(name));
    let seeds = (setting("DRAWBRIDGE_SEED")..).take((usual * setting("DRAWBRIDGE_FUZZ")) as usize);
    seeds.map(|seed| Dice { seed, random: fastrand::Rng::with_seed(seed).into() })
}

impl Dice {
    pub fn number(&self, range: impl RangeBounds<usize>) -> usize {
        self.random.borrow_mut().usize(range)
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.number(..count) == 0
    }

    pub fn choose<T: Clone>(&self, items: &[T]) -> T {
        items[self.number(..items.len())].clone()
    }

    /// One of the pieces between `|`.
    pub fn pick<'a>(&self, pieces: &'a str) -> &'a str {
        self.choose(&pieces.split('|').collect::<Vec<_>>())
    }

    /// One of the pieces, or now and then an awkward character.
    fn piece<'a>(&self, pieces: &'a str) -> &'a str {
        self.pick(if self.one_in(5) { AWKWARD } else { pieces })
    }

    /// Up to `most` pieces in a row.
    pub fn soup(&self, pieces: &str, most: usize) -> String {
        (0..self.number(..=most)).map(|_| self.piece(pieces)).collect()
    }

    pub fn bytes(&self, most: usize) -> Vec<u8> {
        (0..self.number(..=most)).map(|_| self.number(..256) as u8).collect()
    }

    /// The input with a few stretches cut, repeated, moved or overwritten.
    pub fn mutate(&self, input: &[u8], pieces: &str) -> Vec<u8> {
        let mut bytes = input.to_vec();
        for _ in 0..self.number(1..6) {
            let [here, there] = [(); 2].map(|()| {
                let start = self.number(..=bytes.len());
                start..bytes.len().min(start + self.number(..12))
            });
            let new = match self.number(..6) {
                0 => self.bytes(2),
                1 => bytes[here.clone()].repeat(self.number(..4)),
                2 => bytes[there].to_vec(),
                3 => vec![self.choose(&[0, 0x7f, 0xff]); here.len()],
                _ => self.piece(pieces).into(),
            };
            bytes.splice(here, new);
        }
        bytes
    }

    pub fn mutate_text(&self, input: &str, pieces: &str) -> String {
        String::from_utf8_lossy(&self.mutate(input.as_bytes(), pieces)).into_owned()
    }
}

impl Drop for Dice {
    fn drop(&mut self) {
        if PANICS.take() > 0 {
            eprintln!("DRAWBRIDGE_SEED={} brings this back.", self.seed);
            assert!(thread::panicking(), "a panic was contained");
        }
    }
}

/// Fails unless `text` has each of these after the one before.
#[track_caller]
pub fn assert_in_order(text: &str, wanted: &[impl AsRef<str>], input: &str) {
    let mut rest = text;
    for piece in wanted.iter().map(AsRef::as_ref) {
        rest = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("{piece} is lost:\n{text}\nfrom\n{input}"))
            .1;
    }
}
