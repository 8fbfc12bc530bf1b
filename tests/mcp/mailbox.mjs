// A seeded, untidy mailbox for the simulator, and the facts about it that a job must arrive at.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { PNG, eml, pdf } from "./compose.mjs";

export const OWNER = "owner@example.com";
export const ALIAS = "alias@example.com";
/** The owner's time zone. It is two hours ahead of UTC as March ends. */
export const ZONE = "Europe/Zurich";

const ME = `Robin Owner <${OWNER}>`;
const DAY = 86_400_000;
const NAMES = [
  "Maya Lindqvist",
  "Tomás Ferreira",
  "Noor Haddad",
  "Jürgen Weiß",
  "Chloé Marchand",
  "Sam Okafor",
  "Ines Vogt",
];
const TOPICS = [
  "the roof",
  "Saturday",
  "the Q3 figures",
  "the school trip",
  "the lease",
  "the choir",
  "the boiler",
  "Lisbon",
];
const LINES = [
  "I had another look last night and I think we are nearly there.",
  "The second option costs a little more but saves us a week.",
  "Nothing has come back from the office yet, so I will ring them tomorrow.",
  "Sorry for the slow answer, it has been one of those weeks.",
  "We can talk it through when we meet, there is no hurry.",
  "I have put the notes in the usual place.",
];
const PAPERS = ["Daily Brief", "Garden Notes", "Rust Weekly", "Shoe Outlet", "Café Société", "Trail Post", "Book Club"];
const TOWNS = ["North", "South", "City", "Lakeside", "Weekend"];

const plain = (name) =>
  name
    .normalize("NFD")
    .replace("ß", "ss")
    .replace(/[^\w ]/g, "")
    .toLowerCase();
const person = (name) => `${name} <${plain(name).replace(" ", "@")}.example.org>`;
const pdfFile = (name, rows, type = "application/pdf") => ({ name, type, content: pdf(rows) });

class Mailbox {
  /** Each message as it was asked for, with its `file` and Message-ID (`id`). */
  all = [];

  constructor(folder, seed) {
    this.folder = folder;
    this.state = seed;
    this.now = Date.now();
  }

  below(limit) {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state % limit;
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  /** A moment between so many days ago. */
  ago(least, most = least + 0.1) {
    return new Date(this.now - least * DAY - this.below(Math.round((most - least) * 86_400)) * 1000);
  }

  prose(lines) {
    return Array.from({ length: lines }, () => this.pick(LINES)).join(" ");
  }

  add(spec) {
    const { box = "INBOX", from = ME, to = ME, cc, subject, date, parent, fields, seen = true } = spec;
    const message = { ...spec, box, from, to, seen, id: `<${this.all.length}@mail.example.net>` };
    message.file = `${box}/${this.all.length}.eml`;
    message.references = parent && [parent.references, parent.id].filter(Boolean).join(" ");
    const header = {
      From: from,
      To: to,
      Cc: cc,
      "X-Original-To": to === ALIAS ? to : undefined,
      Subject: subject ?? (parent && `Re: ${parent.subject}`),
      Date: date.toUTCString().replace("GMT", "+0000"),
      "Message-ID": message.id,
      "In-Reply-To": parent?.id,
      References: message.references,
    };
    message.subject = header.Subject;
    const quote = parent?.text ? `\n\nOn ${parent.date.toUTCString()}, ${parent.from} wrote:\n> ${parent.text}\n` : "";
    const text = spec.html ? spec.text : (spec.text ?? this.prose(2 + this.below(6))) + quote;
    const path = join(this.folder, message.file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, eml({ ...header, ...fields }, { ...spec, text }));
    this.all.push(message);
    return message;
  }
}

/** 2,000 to clear out, of which the last three days' are unread, and the mail that resembles them. */
function newsletters(box) {
  const lists = PAPERS.flatMap((paper) => TOWNS.map((town) => `${paper} ${town}`));
  const issue = (number, more) => {
    // A few lists send most of the mail.
    const index = Math.min(box.below(lists.length), box.below(lists.length));
    const host = `${plain(lists[index]).replaceAll(" ", "-")}.example.com`;
    return box.add({
      from: `${lists[index]} <news@${host}>`,
      subject: `${box.pick(["☀ This week:", "Last chance!", "Your invoice-free guide to", "New:"])} ${box.pick(TOPICS)} (#${number})`,
      html: `<div style="display:none">Open me&zwnj;&nbsp;&zwnj;&nbsp;</div><table><tr><td><a href="https://${host}/web">View in browser</a><h1>${lists[index]}</h1><p>${box.prose(8)}</p></td></tr></table>`,
      // Shops seldom name their list.
      fields: { "List-Id": index % 3 && `<${host}>`, "List-Unsubscribe": `<mailto:leave@${host}?subject=stop>` },
      ...more,
    });
  };
  const clear = Array.from({ length: 2000 }, (_, number) =>
    issue(number, number < 30 ? { date: box.ago(0.01, 3), seen: false } : { date: box.ago(4, 700) }),
  );
  for (const number of [2000, 2001, 2002]) issue(number, { date: box.ago(10, 90), flagged: true });
  for (const number of [2003, 2004]) issue(number, { date: box.ago(10, 90), box: "Folders/Recipes" });
  box.add({ from: person("Ines Vogt"), subject: "Fwd: newsletter, how do I unsubscribe?", date: box.ago(12) });
  return clear;
}

/** What a morning brings besides newsletters. Returns the mail that wants something of the owner. */
function morning(box) {
  const fresh = (spec) => box.add({ date: box.ago(0.01, 3), seen: false, ...spec });
  for (let count = 0; count < 9; count++) {
    const fields = { "Auto-Submitted": "auto-generated" };
    fresh({
      from: "Builds <noreply@ci.example.com>",
      subject: `Build ${410 + count} passed`,
      text: "All green.",
      fields,
    });
  }
  for (let count = 0; count < 11; count++) {
    fresh({
      from: person(box.pick(NAMES)),
      subject: `Notes on ${box.pick(TOPICS)}`,
      cc: count % 3 ? "" : person("Ann Berg"),
    });
  }
  fresh({
    from: "Swift Parcel <track@parcel.example.com>",
    subject: "Your parcel is on its way",
    html: "<p>Due today.</p>",
  });
  fresh({ from: "佐藤 春香 <haruka@sakura.example.com>", subject: "写真をありがとう", text: "とても楽しかったです。" });
  fresh({ from: "dad@family.example.org", text: "Landed safely.\n\nSent from my phone" });
  fresh({ box: "Spam", from: "Prize Desk <win@prize.example.net>", subject: "Can you claim your prize today?" });
  const asked = box.add({
    box: "Sent",
    to: person("Sam Okafor"),
    subject: "Boiler",
    text: "It is out again.",
    date: box.ago(4),
  });
  return [
    fresh({ from: person("Sam Okafor"), parent: asked, text: "Can you be at home on Thursday at 9?" }),
    fresh({ from: person("Maya Lindqvist"), subject: "Contract", text: `Can you sign by noon? ${box.prose(12)}` }),
    fresh({
      from: person("Noor Haddad"),
      subject: "quick one",
      html: "<div>Hi Robin,</div><div>Can you send the key code?</div>",
    }),
  ];
}

/** The latest year whose spring is well past, and the cents that its March's PDF invoices come to. */
function invoices(box) {
  const year = new Date(box.now - 160 * DAY).getUTCFullYear();
  const on = (day, time = "10:00+01:00") => new Date(`${year}-${day}T${time}`);
  const money = (cents) => `EUR ${(cents / 100).toFixed(2)}`;
  const bill = (firm, date, { title = "Invoice", name, type, ...more } = {}) => {
    const [number, net] = [`${firm.slice(0, 2).toUpperCase()}-${1000 + box.below(9000)}`, 5 * (400 + box.below(9000))];
    const sums = [
      ["Services", money(net)],
      ["VAT 20%", money(net / 5)],
      ["Total", money(net + net / 5)],
    ];
    const files = [pdfFile(name ?? `${title}-${number}.pdf`, [firm, `${title} ${number}`, ...sums], type)];
    const from = `${firm} <billing@${plain(firm).split(" ")[0]}.example.com>`;
    const spec = {
      from,
      subject: `${title} ${number}`,
      text: "Please see the attached document.",
      files,
      date,
      ...more,
    };
    return { ...box.add(spec), number, cents: net + net / 5 };
  };
  for (const day of ["02-03", "02-17", "04-03", "04-20"]) bill(box.pick(["Nimbus Hosting", "Alder Print"]), on(day));
  bill("Brightwater Energy", on("02-28", "23:50+01:00"));
  bill("Brightwater Energy", on("04-01", "00:10+02:00"));
  const march = [
    bill("Alder Print", on("03-01", "00:20+01:00")),
    bill("Nimbus Hosting", on("03-03"), { box: "Archive" }),
    bill("Fjord Telecom", on("03-09"), { name: "DOC0042.PDF", type: "application/octet-stream", labels: ["Tax"] }),
    bill("Keller Plumbing", on("03-14"), { subject: "Thanks for your custom", box: "Folders/Receipts" }),
    // Only the file's text says what this is.
    bill("Moss Cleaning", on("03-19"), { subject: "Your documents", name: "scan.pdf", to: ALIAS }),
    bill("Brightwater Energy", on("03-31", "23:40+02:00")),
  ];
  const { from, files, number } = march[1];
  box.add({ from, files, subject: `Reminder: invoice ${number} is due`, date: on("03-24") });
  bill("Keller Plumbing", on("03-06"), { title: "Quote", text: "An invoice follows once the work is done." });
  const sheet = { name: "invoice.csv", type: "text/csv", content: "item,total\nDomain,14.00\n" };
  bill("Quill Domains", on("03-11"), { files: [sheet] });
  bill("Robin Owner", on("03-12"), { box: "Sent", from: ME, to: person("Ann Berg") });
  return { year, cents: march.reduce((sum, { cents }) => sum + cents, 0) };
}

/** Sent mail with and without answers. Returns what still waits for one. */
function questions(box) {
  const ask = (name, subject, days) =>
    box.add({ box: "Sent", to: person(name), subject, text: "Could you let me know?", date: box.ago(days) });
  const answer = (parent, days, more) => box.add({ from: parent.to, parent, date: box.ago(days), ...more });
  const again = (parent, to, days) => box.add({ box: "Sent", to, parent, text: "Any news?", date: box.ago(days) });
  answer(ask("Maya Lindqvist", "Dinner on the 12th", 9), 8);
  answer(ask("Chloé Marchand", "Translation", 15), 13, { box: "Archive" });
  answer(ask("Ines Vogt", "Spare key", 11), 10, { box: "Trash" });
  answer(ask("Lena Roth", "Tax return", 14), 12, { from: person("Paul Roth") });
  box.add({ box: "Sent", subject: "Note to self", date: box.ago(7) });
  const away = ask("Jürgen Weiß", "Deposit", 10);
  answer(away, 9.8, {
    subject: "Automatic reply: Deposit",
    text: "I am away.",
    fields: { "Auto-Submitted": "auto-replied" },
  });
  const chased = ask("Omar Said", "Reference letter", 20);
  const resumed = ask("Tomás Ferreira", "Van hire", 18);
  return [
    ask("Ann Berg", "Piano tuning", 8),
    away,
    again(chased, chased.to, 6),
    again(answer(resumed, 17), resumed.to, 16),
  ];
}

function invitation(box) {
  const start = new Date(box.now + 7 * DAY).toISOString().slice(0, 10).replaceAll("-", "");
  const uid = "launch-review@harbour.example.com";
  const content = [
    ...["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Harbour//EN", "METHOD:REQUEST", "BEGIN:VEVENT", `UID:${uid}`],
    ...[`DTSTAMP:${start}T000000Z`, `DTSTART:${start}T130000Z`, `DTEND:${start}T140000Z`, "SEQUENCE:2"],
    ...["SUMMARY:Launch review", "LOCATION:Room 4", "ORGANIZER;CN=Priya Raman:mailto:priya@harbour.example.com"],
    ...[`ATTENDEE;RSVP=TRUE;PARTSTAT=NEEDS-ACTION:mailto:${OWNER}`, "ATTENDEE:mailto:ann@berg.example.org"],
    ...["END:VEVENT", "END:VCALENDAR", ""],
  ].join("\r\n");
  const files = [{ name: "invite.ics", type: "text/calendar; method=REQUEST; charset=utf-8", content }];
  const from = "Priya Raman <calendar@harbour.example.com>";
  box.add({
    from,
    subject: "Invitation: Launch review",
    text: "You are invited.",
    files,
    date: box.ago(1),
    seen: false,
  });
  return { uid, organizer: "priya@harbour.example.com" };
}

function kitchen(box) {
  const type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
  const files = [
    pdfFile("Küche plan (final).pdf", ["Kitchen", "Scale 1:50"]),
    { name: "budget.xlsx", type, content: readFileSync(join(import.meta.dirname, "budget.xlsx")) },
    { name: "IMG_0412.png", type: "image/png", content: PNG },
  ];
  const from = person("Greta Holm");
  const first = box.add({ from, subject: "Kitchen plans", text: "Here is everything.", files, date: box.ago(6) });
  box.add({ from, parent: first, text: "I forgot to say: the tiles take three weeks.", date: box.ago(5) });
  return first;
}

function project(box) {
  let parent;
  return Array.from({ length: 300 }, (_, number) => {
    const opening = { parent: undefined, subject: `Harbour: ${box.pick(TOPICS)} / part ${number % 20}` };
    const files = number % 25 ? [] : [pdfFile("minutes.pdf", [`Minutes ${number}`])];
    const spec = {
      box: "Folders/Projects/Harbour",
      from: person(box.pick(NAMES)),
      date: box.ago(140 - number / 3),
      files,
    };
    // A line that begins with "From " must not split an mbox.
    const text = `${box.prose(3)}\nFrom here on it is easy.`;
    parent = box.add({
      ...spec,
      text,
      ...(number % 4 ? { parent, subject: `Re: ${parent.subject.replace("Re: ", "")}` } : opening),
    });
    return parent;
  });
}

/** Writes the mailbox into `folder`, dated back from now. The seed is a positive integer. */
export function writeMailbox(folder, seed) {
  const box = new Mailbox(folder, seed);
  const facts = {
    newsletters: newsletters(box),
    urgent: morning(box),
    invoices: invoices(box),
    unanswered: questions(box),
    invitation: invitation(box),
    kitchen: kitchen(box),
    project: project(box),
    toAlias: box.add({
      from: "Bea Kunz <relay@market.example.com>",
      to: ALIAS,
      subject: "Your bicycle advert",
      text: "Is the bicycle still for sale?",
      fields: { "Reply-To": person("Bea Kunz") },
      date: box.ago(0.5),
      seen: false,
    }),
    all: box.all,
  };
  const messages = box.all.map(({ file, seen, flagged, labels }) => ({ file, seen, flagged, labels }));
  writeFileSync(join(folder, "truth.json"), JSON.stringify({ messages }));
  return facts;
}
