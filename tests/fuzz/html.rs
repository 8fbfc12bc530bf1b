//! A page's text is what a person sees: all of that, and nothing else.

use model::Body;

use crate::dice::{Dice, assert_in_order, rounds};
use crate::messages::{part, read_every_way};

const PIECES: &str = "<table>|</table>|<tr>|<td>|</td>|<td colspan=3>|<caption>|<b hidden>|</b>|<i>|</i>|\
    <a href=x:é>|</a>|<p>|</p>|<li>|<ol start=9223372036854775807>|<pre>|<br>|<blockquote>|</blockquote>|\
    <div>|<img alt=é>|<body>|</body>|<h1>|</span>|<p style=display:block>|<!--|-->|&#x|&nbsp;|word|<link:|https://";
const CSS: &str = "<style>|</style>|b+*:nth-child(-2n)|:not(|:is(p,|[a$=|@media |(max-width:|{|}|)|;|,|>|~|\
    display:none|color:|background:|rgb(|#fff|font:|font-size:|calc(|var(--|1e39px|-0|!important|clip:rect(|/*";
const HIDING: &str = "display:none|DISPLAY : None|d\\69splay:none|display:/**/none|visibility:hidden|opacity:0|\
    font-size:0|font-size:1px|color:transparent|color:#fff;background:#fff|position:absolute;left:-9999px|\
    display:block;max-height:0;overflow:hidden|display:none!important;display:block";
const SHOWING: &str = "|margin:0|font-weight:bold|padding:4px 8px|font-family:'A;B',serif";
/// Elements that may stand inside each other in any order. `_` is the attributes, and `=` the content.
const ELEMENTS: &str = "<div_>=</div>|<span_>=</span>|<blockquote_>=</blockquote>|<UL_><li>=</UL>|\
    <table_><tr><td>=</table>|<table><tr><td></td><td_>=</td></tr></table>|<center_>=</center>";

#[derive(Default)]
struct Page {
    rules: Vec<String>,
    seen: Vec<String>,
    names: usize,
}

impl Page {
    fn content(&mut self, dice: &Dice, depth: usize, is_hidden: bool) -> String {
        (0..dice.number(1..4)).map(|_| self.node(dice, depth, is_hidden)).collect()
    }

    fn node(&mut self, dice: &Dice, depth: usize, is_hidden: bool) -> String {
        self.names += 1;
        let name = format!("n{}x", self.names);
        if depth > 3 || dice.one_in(3) {
            self.seen.extend((!is_hidden).then(|| name.clone()));
            return if is_hidden { " secret ".to_owned() } else { format!(" {name} ") };
        }
        let (hides, element) = (dice.one_in(4), dice.pick(ELEMENTS));
        let style = dice.pick(if hides { HIDING } else { SHOWING });
        let mut attributes = format!(" id={name} class='c {name}'");
        if dice.one_in(2) {
            attributes += &format!(" style=\"{style}\"");
        } else {
            let selector =
                dice.pick("._|#_|.o_ > * .c._, ._|.o_ .c#_|[id=_]|div .o_ .c:is(._)|.b_ + * .c._");
            self.rules.push(format!("{}{{{style}}}", selector.replace('_', &name)));
        }
        // These match nothing, but share their last class with every element.
        self.rules.push(format!(".absent{name} .c, .{name} > q {{display:none}}"));
        let (open, close) = element.split_once('=').unwrap();
        let content = self.content(dice, depth + 1, is_hidden || hides);
        let open = open.replace('_', &attributes);
        format!("<div><br class=b{name}><div class=o{name}>{open}{content}{close}</div></div>")
    }

    fn written(&mut self, dice: &Dice) -> String {
        let content = self.content(dice, 0, false);
        let sheet = dice.pick("<style>_</style>|<style>@media screen{_}</style>");
        let sheet = sheet.replace('_', &self.rules.join("\n"));
        if dice.one_in(2) { sheet + &content } else { content + &sheet }
    }
}

fn read(page: &str) -> Body {
    mail::parse(&part("text/html; charset=utf-8", page.as_bytes())).body
}

#[test]
fn visible_text_stays_in_order_and_hidden_text_stays_hidden() {
    for dice in rounds(150) {
        let mut page = Page::default();
        let html = page.written(&dice);
        let body = read(&html);
        assert_in_order(&body.text, &page.seen, &html);
        assert!(!body.text.contains("secret") && !body.damaged, "{}\nfrom\n{html}", body.text);
        assert_eq!(body.hidden_text, html.contains("secret"), "{html}");
    }
}

#[test]
fn no_markup_but_its_own_end_tag_lets_text_out_of_a_hidden_element() {
    for dice in rounds(500) {
        let html = format!("seen<section style=display:none>{} secret", dice.soup(PIECES, 30));
        assert_eq!(read(&html).text, "seen", "{html:?}");
    }
}

#[test]
fn a_mangled_page_gives_clean_text_of_bounded_size() {
    let pieces = format!("{PIECES}|{CSS}|</div>|{HIDING}");
    for dice in rounds(100) {
        let styled =
            format!("<style>{}</style><p style='{}'>a", dice.soup(CSS, 20), dice.soup(CSS, 9));
        let mutated = dice.mutate_text(&Page::default().written(&dice), &pieces);
        for page in [styled, mutated, dice.soup(&pieces, 80)] {
            read_every_way(&part("text/html", page.as_bytes()));
        }
    }
}
