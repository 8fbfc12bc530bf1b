// Requests of every kind, for the cases that would take the real engine minutes to produce, or a fault.

const person = (name, email) => ({ name, email });
const recipient = (name, email, ...warnings) => ({ address: person(name, email), warnings });

const request = (id, fields) => ({
  id,
  digest: `digest of ${id}`,
  client: "claude-desktop",
  program: "/opt/Claude/claude-desktop",
  account: "personal",
  irreversible: true,
  reasons: [],
  needs_proof: true,
  grantable: null,
  created: Math.floor(Date.now() / 1000),
  expires: Math.floor(Date.now() / 1000) + 3600,
  ...fields,
});

const mail = (subject, fields) => ({
  from: person("Sam Rivera", "sam@example.com"),
  to: [recipient("Ann Lee", "ann@example.com")],
  cc: [],
  bcc: [],
  subject,
  body: "Hello Ann,\n\nThursday suits me.\n\nSam",
  html: false,
  editable: null,
  files: [],
  ...fields,
});

export const drafts = request("drafts", {
  summary: "Send 2 drafts to 4 people",
  verb: "Send",
  reasons: ["Sending is set to Ask."],
  details: {
    kind: "mails",
    sends: true,
    mails: [
      mail("Invoice 2041", {
        to: [recipient("Billing", "billing@examp1e.com", { kind: "first_time" }, { kind: "look_alike", of: "example.com" })],
        cc: [recipient("", "replies@example.net", { kind: "reply_to_differs", sender: "ann@example.com" })],
        bcc: [recipient("", "drop@example.org", { kind: "only_in_mail" })],
        files: [{ name: "invoice\u202Efdp.exe", media_type: "application/octet-stream", size: 48_213 }],
        html: true,
      }),
      mail("Thursday"),
    ],
  },
});

export const deletion = request("deletion", {
  summary: "Delete 10,000 messages for good",
  verb: "Delete 10,000 Messages",
  reasons: ["Deleting for good is set to Ask."],
  grantable: "delete",
  details: {
    kind: "change",
    facts: [{ label: "Delete from", value: "Trash" }],
    messages: Array.from({ length: 10_000 }, (_, index) => ({
      from: person("The Morning Brief", "news@brief.example"),
      subject: `Issue ${index + 1}`,
      date: 1_790_000_000 - index * 3600,
      mailbox: "Trash",
    })),
  },
});

export const lists = request("lists", {
  summary: "Unsubscribe from 2 lists",
  verb: "Unsubscribe",
  details: {
    kind: "lists",
    lists: [
      { sender: person("The Morning Brief", "news@brief.example"), one_click: true, target: "click.brief.example", request: "https://click.brief.example/leave?u=8f31" },
      { sender: person("Garden Club", "club@garden.example"), one_click: false, target: "leave@garden.example", request: "unsubscribe" },
    ],
  },
});
