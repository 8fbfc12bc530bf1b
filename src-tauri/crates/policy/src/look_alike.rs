//! Spots a domain that could be mistaken for a known one. It is a heuristic, used only to warn.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Letters of other scripts, and digits, under the Latin letter that they pass for.
const CONFUSABLES: &[(char, &str)] = &[
    ('a', "аαɑ"),
    ('b', "ьвβ"),
    ('c', "сϲ"),
    ('d', "ԁđ"),
    ('e', "еε3"),
    ('g', "ɡցԍ"),
    ('h', "һнհ"),
    ('j', "јϳ"),
    ('k', "кκ"),
    ('l', "i1іıιɩӏł"),
    ('m', "м"),
    ('n', "пηո"),
    ('o', "0оοօø"),
    ('p', "рρ"),
    ('q', "ԛ"),
    ('r', "г"),
    ('s', "ѕ5"),
    ('t', "тτ"),
    ('u', "υս"),
    ('v', "νѵ"),
    ('w', "ԝωш"),
    ('x', "хχ"),
    ('y', "уүγ"),
];

/// Labels under which country domains register names, as in `example.co.uk`.
const SECOND_LEVELS: &[&str] =
    &["ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "ne", "net", "or", "org"];

/// How one domain imitates another, the most telling first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Letters,
    Wrapped,
    Typo(usize),
    Ending,
}

/// The known domain that `domain` most resembles, unless it is a known one itself or lies under one.
pub fn look_alike<'a>(domain: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let domain = Domain::new(domain);
    let mut likenesses = Vec::new();
    for name in known {
        let known = Domain::new(name);
        if domain
            .whole
            .strip_suffix(&known.whole)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        {
            return None;
        }
        likenesses.extend(domain.likeness(&known).map(|likeness| (likeness, name)));
    }
    likenesses.into_iter().min().map(|(_, name)| name)
}

/// `mail.example.co.uk` has the name `example` and the ending `co.uk`.
struct Domain {
    whole: String,
    name: String,
    ending: String,
}

impl Domain {
    fn new(domain: &str) -> Self {
        let whole = idna::domain_to_unicode(domain.trim().trim_end_matches('.')).0;
        let labels: Vec<&str> = whole.split('.').collect();
        let (name, ending) = match labels.as_slice() {
            [.., name, second, top] if top.len() == 2 && SECOND_LEVELS.contains(second) => {
                (*name, format!("{second}.{top}"))
            }
            [.., name, top] => (*name, (*top).to_owned()),
            _ => (whole.as_str(), String::new()),
        };
        Self { name: name.to_owned(), ending, whole }
    }

    fn likeness(&self, known: &Self) -> Option<Likeness> {
        let same_ending = self.ending == known.ending;
        // Short names are near each other by chance, so they need stronger evidence.
        let length = self.name.chars().count().min(known.name.chars().count());
        if self.name == known.name {
            let near = length >= 4 || strsim::osa_distance(&self.ending, &known.ending) == 1;
            return (!same_ending && near).then_some(Likeness::Ending);
        }
        if skeleton(&self.name) == skeleton(&known.name) && (same_ending || length >= 4) {
            return Some(Likeness::Letters);
        }
        if self.wraps(known) {
            return Some(Likeness::Wrapped);
        }
        let same_start = self.name.chars().next() == known.name.chars().next();
        let most_edits = match length {
            9.. => 1 + usize::from(same_ending && same_start),
            7.. => usize::from(same_ending),
            5.. => usize::from(same_ending && same_start),
            _ => 0,
        };
        let edits = strsim::osa_distance(&self.name, &known.name);
        (edits <= most_edits).then_some(Likeness::Typo(edits))
    }

    /// `example.com.evil.net`, `example-com.net` or `example-billing.com`.
    fn wraps(&self, known: &Self) -> bool {
        let dotted = |text: &str| format!(".{}.", text.replace('-', "."));
        dotted(&self.whole).contains(&dotted(&format!("{}.{}", known.name, known.ending)))
            || (known.name.chars().count() >= 6
                && dotted(&self.name).contains(&dotted(&known.name)))
    }
}

/// What a name looks like at a glance.
fn skeleton(name: &str) -> String {
    let plain = |letter| {
        CONFUSABLES.iter().find(|(_, alike)| alike.contains(letter)).map_or(letter, |entry| entry.0)
    };
    let letters: String = name
        .nfkd()
        .filter(|letter| !is_combining_mark(*letter) && *letter != '-')
        .map(plain)
        .collect();
    letters.replace("rn", "m").replace("vv", "w")
}
