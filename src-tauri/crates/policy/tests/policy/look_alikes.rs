//! Domains that imitate known ones.

use drawbridge_policy::look_alike;

const KNOWN: &[&str] = &[
    "paypal.com",
    "gmail.com",
    "microsoft.com",
    "mail.northwind.co.uk",
    "hp.com",
    "gmx.de",
    "bücher.example",
    "apple.com",
];

#[test]
fn imitations_are_traced_to_their_model() {
    for (domain, model) in [
        ("paypa1.com", "paypal.com"),
        ("pаypаl.com", "paypal.com"),
        ("xn--pple-43d.com", "apple.com"),
        ("xn--80ak6aa92e.com", "apple.com"),
        ("pay-pal.com", "paypal.com"),
        ("gmial.com", "gmail.com"),
        ("gmail.co", "gmail.com"),
        ("rnicrosoft.net", "microsoft.com"),
        ("mircosofft.com", "microsoft.com"),
        ("login.microsoft-support.com", "microsoft.com"),
        ("paypal.com.evil.example", "paypal.com"),
        ("hp-com.example", "hp.com"),
        ("hp.cm", "hp.com"),
        ("northwind.com", "mail.northwind.co.uk"),
        ("northwlnd.co.uk", "mail.northwind.co.uk"),
        ("bucher.example", "bücher.example"),
        ("grnx.de", "gmx.de"),
    ] {
        assert_eq!(look_alike(domain, KNOWN.iter().copied()), Some(model), "{domain}");
    }
}

#[test]
fn known_related_and_merely_short_domains_pass() {
    let domains = "PayPal.com. mail.paypal.com northwind.co.uk eu.northwind.co.uk southwind.co.uk xn--bcher-kva.example \
        bp.com hp.de gmx.net gmc.de mail.com email.com ymail.com hotmail.com pineapple.com proton.me localhost .";
    for domain in domains.split(' ').chain([""]) {
        assert_eq!(look_alike(domain, KNOWN.iter().copied()), None, "{domain}");
    }
    assert_eq!(look_alike("paypa1.com", ["paypal.com", "paypa1.com"]), None);
}
