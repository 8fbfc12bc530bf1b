// Generated from the Rust types by `cargo xtask generate`. Do not edit.

/**
 * One login on Bridge, or on another IMAP server.
 */
export type Account = {
/**
 * The owner's name for it, which tools take as `account`.
 */
name: string,
/**
 * The login, which on Bridge is one of the account's addresses.
 */
username: string,
/**
 * Where its password is kept.
 */
secret: SecretRef,
/**
 * Its IMAP port.
 */
imap: Endpoint,
/**
 * Its SMTP port; without one, the account cannot send.
 */
smtp: Endpoint | null,
/**
 * How much of its mail is kept on disk.
 */
storage: Depth, };

/**
 * One account and how it is doing.
 */
export type AccountState = {
/**
 * Its name.
 */
id: string,
/**
 * Its settings.
 */
account: Account,
/**
 * Whether the owner has paused it.
 */
paused: boolean,
/**
 * Why Bridge cannot be used just now.
 */
problem: Failure | null,
/**
 * Bridge's version; absent for another server, and before the first login.
 */
bridge_version: string | null,
/**
 * How far the mirror is.
 */
progress: Progress, };

/**
 * One account's share.
 */
export type AccountUsage = {
/**
 * Its name.
 */
id: string,
/**
 * The sends that count against `sends_per_day` now.
 */
sends: number,
/**
 * Its mirror's size on disk.
 */
mirror_bytes: number, };

/**
 * What the owner sets to Allow, Ask or Deny.
 */
export type Action = "read" | "organize" | "draft" | "send" | "delete" | "delete_mailbox" | "import" | "export" | "automate" | "unsubscribe" | "reveal";

/**
 * One audit row. A change has one when it is admitted or asked about, and one when it ends.
 */
export type Activity = {
/**
 * Its place in the chain.
 */
id: number,
/**
 * Unix seconds.
 */
time: number,
/**
 * Who called. The owner's own calls have an empty client.
 */
caller: Caller,
/**
 * The account, or empty.
 */
account: string,
/**
 * The tool, or the owner's request.
 */
tool: string,
/**
 * The operation, for a change.
 */
operation: string | null,
/**
 * What policy said.
 */
verdict: Verdict | null,
/**
 * The rule behind the verdict.
 */
rule: string | null,
/**
 * Where and with which proof the owner approved.
 */
approved_by: string | null,
/**
 * Where the call stood.
 */
status: Status,
/**
 * Microseconds since the call began.
 */
micros: number,
/**
 * The messages that were read or changed.
 */
messages: Array<string>,
/**
 * Recipients, each body's hash and length, counts and error codes. Never mail text or a secret.
 */
detail: Record<string, unknown>, };

/**
 * Which audit rows to show.
 */
export type ActivityFilter = {
/**
 * Only this client's.
 */
client: string | null,
/**
 * Only this account's.
 */
account: string | null,
/**
 * Only this tool's.
 */
tool: string | null,
/**
 * Only those that ended so.
 */
status: Status | null,
/**
 * Only those from this Unix time on.
 */
since: number | null,
/**
 * At most this many; 100 if left out.
 */
limit: number | null, };

/**
 * One parsed address. Only the `mail` crate turns text into these.
 */
export type Address = {
/**
 * The decoded display name, or empty.
 */
name: string,
/**
 * The bare address, in the case in which it was written.
 */
email: string, };

/**
 * An MCP client program.
 */
export type App = "claude-desktop" | "claude-code" | "cursor" | "vscode" | "codex" | "gemini" | "windsurf" | "zed" | "lm-studio" | "goose" | "hermes" | "opencode" | "generic";

/**
 * One request that waits for the owner.
 */
export type Approval = {
/**
 * The operation's id.
 */
id: string,
/**
 * The hash of the plan. An answer carries it back, so consent covers only what was shown.
 */
digest: string,
/**
 * The client that asks; empty where Drawbridge itself does.
 */
client: string,
/**
 * The program behind the client, as the OS reports it.
 */
program: string | null,
/**
 * The account; empty where the request is not about one.
 */
account: string,
/**
 * One line in our own words, with no mail text: "Send a reply to 2 people".
 */
summary: string,
/**
 * The approving button's text: "Send", "Delete 12 Messages".
 */
verb: string,
/**
 * Whether it cannot be undone.
 */
irreversible: boolean,
/**
 * Why policy asks, in plain sentences.
 */
reasons: Array<string>,
/**
 * Whether approving in the window needs proof of presence. From elsewhere it always does.
 */
needs_proof: boolean,
/**
 * The action that can be allowed for a while along with the approval. Never `send`.
 */
grantable: Action | null,
/**
 * For an export, the folder that the owner may replace; empty where they have to pick one.
 */
folder: string | null,
/**
 * When it was asked, in Unix seconds.
 */
created: number,
/**
 * When it lapses, in Unix seconds.
 */
expires: number,
/**
 * Everything that will happen.
 */
details: Details, };

/**
 * One job, rule, saved search or webhook.
 */
export type Automation = {
/**
 * Its id. A job runs as the operation of the same id.
 */
id: string,
/**
 * What it is.
 */
kind: AutomationKind,
/**
 * The client that set it up, and with whose permissions it runs.
 */
client: string,
/**
 * The account.
 */
account: string,
/**
 * One line in our own words, with no mail text.
 */
summary: string,
/**
 * What it does.
 */
facts: Array<Fact>,
/**
 * The operation of its last run.
 */
operation: string | null,
/**
 * Where that stands.
 */
status: Status | null,
/**
 * Why it waits, or what went wrong at its last run.
 */
problem: string | null, };

/**
 * The kinds of automation.
 */
export type AutomationKind = "job" | "rule" | "search" | "webhook";

/**
 * One request, with the owner's proof if there is one.
 *
 * Without a needed proof the answer is `proof_required`, and nothing has happened.
 */
export type Call = {
/**
 * What is asked.
 */
request: Request,
/**
 * How the owner proves presence.
 */
proof: Proof | null, };

/**
 * Who calls. The name selects the policy; the peer is what the OS says.
 */
export type Caller = {
/**
 * The client's name, from the launcher's `--client` or from its bearer token.
 */
client: string,
/**
 * The process at the other end of the socket; absent over HTTP.
 */
peer: Peer | null, };

/**
 * What an edit did.
 */
export type Change = {
/**
 * The configuration file.
 */
file: string,
/**
 * False if it was right already.
 */
changed: boolean,
/**
 * A copy of the file as it was, if there was one.
 */
backup: string | null, };

/**
 * One link.
 */
export type Check = {
/**
 * A stable name, such as `host` or `client:cursor`.
 */
id: string,
/**
 * Its name for people.
 */
title: string,
/**
 * How it is doing.
 */
health: Health,
/**
 * What was seen. Where that is not well, it ends with the step that mends it.
 */
detail: string, };

/**
 * One such request. None shows mail or gives an agent access, so none needs proof.
 */
export type Chore = { "call": "apps" } | { "call": "connect", app: App, } | { "call": "disconnect", app: App, } | { "call": "entry" } | { "call": "doctor" };

/**
 * An agent that the owner knows.
 */
export type Client = {
/**
 * Its name.
 */
id: string,
/**
 * Its tool sets.
 */
tools: Array<ToolSet>,
/**
 * Whether it has a bearer token.
 */
http_token: boolean,
/**
 * Whether it is shut out.
 */
revoked: boolean,
/**
 * When it last called a tool, in Unix seconds.
 */
last_call: number | null, };

/**
 * The stable part of an error, which programs may match on.
 */
export type Code = "invalid_arguments" | "invalid_query" | "unknown_tool" | "not_found" | "conflict" | "limit_exceeded" | "unsupported_semantics" | "denied" | "locked" | "paused" | "proof_required" | "not_configured" | "bridge_unreachable" | "certificate_changed" | "login_refused" | "bridge_refused" | "secret_unavailable" | "syncing" | "host_unreachable" | "storage" | "internal";

/**
 * How the owner approves. Any change makes a new plan, and that is what runs.
 */
export type Consent = {
/**
 * [`Approval::digest`], as it was shown.
 */
digest: string,
/**
 * The places of the mails or lists whose tick box was cleared.
 */
skip: Array<number>,
/**
 * The owner's own wording.
 */
edits: Array<Edit>,
/**
 * Save the mails as drafts, and send nothing.
 */
keep_as_draft: boolean,
/**
 * Also allow [`Approval::grantable`] for this many minutes.
 */
grant_minutes: number | null,
/**
 * The full path of the folder that an export goes to.
 */
folder: string | null, };

/**
 * Agents' calls that ended on one day.
 */
export type Day = {
/**
 * Its local midnight, in Unix seconds.
 */
start: number,
/**
 * Those that only read.
 */
reads: number,
/**
 * Those that changed or sent something.
 */
changes: number,
/**
 * Those that policy or the owner refused.
 */
refusals: number, };

/**
 * An approved send during its delay.
 */
export type DelayedSend = {
/**
 * The operation's id.
 */
id: string,
/**
 * Its summary, with no mail text.
 */
summary: string,
/**
 * When it leaves, in Unix seconds.
 */
at: number, };

/**
 * How much of an account's mail the mirror keeps.
 */
export type Depth = "live" | "metadata" | "index";

/**
 * What a plan will do, by kind.
 */
export type Details = { "kind": "mails",
/**
 * The mails, read back from their final bytes.
 */
mails: Array<MailPreview>,
/**
 * Whether they are sent, so that the owner may keep them as drafts instead.
 */
sends: boolean, } | { "kind": "change",
/**
 * What happens, as a label and a value each.
 */
facts: Array<Fact>,
/**
 * Every message that it touches.
 */
messages: Array<MessageRow>, } | { "kind": "lists",
/**
 * The lists.
 */
lists: Array<ListPreview>, };

/**
 * The owner's wording for one mail.
 */
export type Edit = {
/**
 * Its place in the request.
 */
mail: number,
/**
 * Its subject.
 */
subject: string,
/**
 * What replaces [`MailPreview::editable`].
 */
text: string, };

/**
 * How an approved request ended.
 */
export type Ending = {
/**
 * Its status.
 */
status: Status,
/**
 * Why it did not all happen.
 */
message: string | null, };

/**
 * A port, and the only certificate that is accepted on it.
 */
export type Endpoint = {
/**
 * Host name or IP address.
 */
host: string,
/**
 * TCP port.
 */
port: number,
/**
 * When TLS starts.
 */
security: Security,
/**
 * The pinned certificate.
 */
pin: Fingerprint, };

/**
 * What the probe saw on one Bridge.
 */
export type Evidence = {
/**
 * Bridge's version.
 */
bridge_version: string,
/**
 * When it ran, in Unix seconds.
 */
time: number,
/**
 * One finding for each check.
 */
findings: Array<Finding>, };

/**
 * One line of a request. The label is ours; the value may come from an agent.
 */
export type Fact = {
/**
 * "Move to".
 */
label: string,
/**
 * "Trash".
 */
value: string, };

/**
 * What happened and what to do next. It never holds a secret or a message's text.
 */
export type Failure = {
/**
 * The stable code.
 */
error: Code,
/**
 * Plain words, ending with the next step.
 */
message: string, };

/**
 * One file of an outgoing message.
 */
export type FilePreview = {
/**
 * Its name.
 */
name: string,
/**
 * Its media type.
 */
media_type: string,
/**
 * Bytes.
 */
size: number, };

/**
 * One check of the probe.
 */
export type Finding = {
/**
 * The capability's name.
 */
id: string,
/**
 * Whether Bridge behaved as Drawbridge expects; absent if the check could not run.
 */
holds: boolean | null,
/**
 * What was seen.
 */
observed: string, };

/**
 * The SHA-256 of a certificate.
 */
export type Fingerprint = string;

/**
 * A long operation that has ended.
 */
export type FinishedJob = {
/**
 * The operation's id.
 */
id: string,
/**
 * Its summary, with no mail text.
 */
summary: string,
/**
 * How it ended.
 */
status: Status, };

/**
 * One MCP client, as it is on this machine.
 */
export type Found = {
/**
 * Which one.
 */
id: App,
/**
 * Its name for people.
 */
name: string,
/**
 * The configuration file that it reads, or would read.
 */
file: string,
/**
 * Whether it has left its files on this machine.
 */
present: boolean,
/**
 * How it starts Drawbridge, if it does.
 */
entry: Launcher | null,
/**
 * Why its file cannot be read.
 */
problem: Failure | null, };

/**
 * Allows one action for a while. It lifts no limit, guard or hiding.
 */
export type Grant = {
/**
 * What is allowed.
 */
action: Action,
/**
 * Where.
 */
place: Place,
/**
 * When it ends, in Unix seconds.
 */
until: number,
/**
 * Whether it leaves a Deny as it is. One that is given with an approval does.
 */
only_asks: boolean, };

/**
 * How a link is doing.
 */
export type Health = "ok" | "warning" | "failed";

/**
 * The mail behind one audit row.
 */
export type Inspection = {
/**
 * The first 200 of its messages, as they are now, without those that are gone. None while locked.
 */
messages: Array<MessageRow>,
/**
 * Whether its operation can be undone.
 */
undoable: boolean, };

/**
 * How a client starts `drawbridge mcp`.
 */
export type Launcher = {
/**
 * The `drawbridge` program, as an absolute path: clients have little on their `PATH`.
 */
program: string,
/**
 * The client's name, which selects its policy.
 */
client: string,
/**
 * The data folder, unless it is the usual one.
 */
home: string | null,
/**
 * The agent socket of a host that runs as another user.
 */
socket: string | null, };

/**
 * One list to leave.
 */
export type ListPreview = {
/**
 * Who sends it.
 */
sender: Address,
/**
 * Whether it is left by a web request, and not by mail.
 */
one_click: boolean,
/**
 * The host that is contacted, or the address that is written to.
 */
target: string,
/**
 * The whole URL, or the mail's subject and text.
 */
request: string, };

/**
 * One outgoing message.
 */
export type MailPreview = {
/**
 * The sender.
 */
from: Address,
/**
 * To.
 */
to: Array<Recipient>,
/**
 * Cc.
 */
cc: Array<Recipient>,
/**
 * Bcc.
 */
bcc: Array<Recipient>,
/**
 * The subject.
 */
subject: string,
/**
 * The whole body that is delivered, as text, with every link's target.
 */
body: string,
/**
 * Whether it is delivered as HTML.
 */
html: boolean,
/**
 * The text that the owner may edit, without what is quoted or forwarded.
 */
editable: string | null,
/**
 * Its files.
 */
files: Array<FilePreview>, };

/**
 * One existing message.
 */
export type MessageRow = {
/**
 * Its sender.
 */
from: Address,
/**
 * Its subject.
 */
subject: string,
/**
 * Unix seconds.
 */
date: number,
/**
 * Where it is now.
 */
mailbox: string, };

/**
 * The state of the host. It holds no mail.
 */
export type Overview = {
/**
 * Whether the data folder has been set up.
 */
configured: boolean,
/**
 * Why the data folder cannot be opened, or the policy read. The host keeps trying.
 */
problem: Failure | null,
/**
 * Whether it is locked.
 */
locked: boolean,
/**
 * The ways in which the owner can prove presence.
 */
proof: ProofMethods,
/**
 * How many requests wait for the owner.
 */
waiting: number,
/**
 * Approved sends that can still be called back.
 */
delayed: Array<DelayedSend>,
/**
 * The last operation that ran for ten seconds or more, since the host started.
 */
finished: FinishedJob | null,
/**
 * The accounts.
 */
accounts: Array<AccountState>, };

/**
 * A local process, as the OS reports it.
 */
export type Peer = {
/**
 * Its process id.
 */
pid: number,
/**
 * Its user id, where the OS has numeric ones.
 */
uid: number | null,
/**
 * The path of its executable: normally our launcher.
 */
executable: string | null,
/**
 * The program that started it, which is the agent.
 */
program: string | null, };

/**
 * Where a verdict or limit applies. What is left out matches everything.
 */
export type Place = {
/**
 * One client.
 */
client: string | null,
/**
 * One account.
 */
account: string | null,
/**
 * One mailbox, and those under it.
 */
mailbox: string | null,
/**
 * One tool.
 */
tool: string | null, };

/**
 * One change to the policy file. Its comments and layout are kept.
 */
export type PolicyEdit = { "preset": Preset } | { "set": { action: Action, verdict: Verdict, place: Place, } } | { "constraints": { values: Array<[string, string]>, place: Place, } };

/**
 * What the policy is made of.
 */
export type PolicyOutline = {
/**
 * The preset, once one is chosen.
 */
preset: Preset | null,
/**
 * The places that have a rule, each once, in the file's order.
 */
rules: Array<Place>,
/**
 * The grants that have not run out.
 */
grants: Array<Grant>, };

/**
 * One value of policy.
 */
export type PolicyRow = {
/**
 * The action or key.
 */
id: string,
/**
 * Its value, as it is written in the file.
 */
value: string,
/**
 * The preset, default, rule or grant that it comes from.
 */
because: string, };

/**
 * What applies in one place, and why.
 */
export type PolicyView = {
/**
 * One row for each action.
 */
actions: Array<PolicyRow>,
/**
 * One row for each limit, guard and setting.
 */
constraints: Array<PolicyRow>,
/**
 * What the file would widen, once the owner confirms it.
 */
unconfirmed: Array<string>, };

/**
 * Where one Bridge listens, and with which certificates.
 */
export type Ports = {
/**
 * Its IMAP port.
 */
imap: Endpoint,
/**
 * Its SMTP port; without one, the account cannot send.
 */
smtp: Endpoint | null, };

/**
 * A ready-made verdict for every action.
 */
export type Preset = "reader" | "assistant" | "autonomous" | "custom";

/**
 * How far a mirror is.
 */
export type Progress = {
/**
 * Messages in the mirror.
 */
messages: number,
/**
 * Fetches that are still to do: messages, their other mailboxes and their files.
 */
remaining: number,
/**
 * Whether Bridge has been looked at, and nothing remains.
 */
complete: boolean, };

/**
 * Proof that the owner is there.
 */
export type Proof = { "passphrase": Secret } | "system";

/**
 * The proofs of presence that this data folder takes.
 */
export type ProofMethods = {
/**
 * The OS can prove it.
 */
system: boolean,
/**
 * A passphrase is set.
 */
passphrase: boolean,
/**
 * This is the demo, which asks for none.
 */
waived: boolean, };

/**
 * Somebody who gets the mail.
 */
export type Recipient = {
/**
 * The address.
 */
address: Address,
/**
 * What deserves a second look.
 */
warnings: Array<Warning>, };

/**
 * Everything that the owner can ask. The answer is `null` unless another is named.
 */
export type Request = { "call": "overview" } | { "call": "detect", host: string, imap_port: number, smtp_port: number, } | { "call": "read_certificate", pem: string, } | { "call": "test_login", username: string, password: Secret, ports: Ports, } | { "call": "try_proof" } | { "call": "set_passphrase", passphrase: Secret, } | { "call": "init", setup: Setup, } | { "call": "reconnect", account: string, password: Secret | null, ports: Ports | null, } | { "call": "set_storage", account: string | null, storage: Depth, } | { "call": "addresses", account: string | null, add: Array<string>, remove: Array<string>, } | { "call": "remove_account", account: string, } | { "call": "login", account: string | null, } | { "call": "record_evidence", evidence: Evidence, } | { "call": "sync", wait: boolean, } | { "call": "approvals" } | { "call": "approve", id: string, consent: Consent, } | { "call": "deny", id: string, note: string | null, } | { "call": "clients" } | { "call": "add_client", name: string, tools: Array<ToolSet>, http_token: boolean, } | { "call": "revoke_client", name: string, } | { "call": "show_policy", place: Place, } | { "call": "outline_policy" } | { "call": "edit_policy", edit: PolicyEdit, } | { "call": "grant", action: Action, minutes: number, place: Place, } | { "call": "end_grant", action: Action, place: Place, } | { "call": "remove_rule", place: Place, } | { "call": "widenings" } | { "call": "reload_policy", shown: Array<string>, } | { "call": "set_paused", account: string | null, paused: boolean, } | { "call": "lock" } | { "call": "unlock" } | { "call": "activity", filter: ActivityFilter, } | { "call": "search_activity", filter: ActivityFilter, words: Array<string>, before: number | null, } | { "call": "inspect", row: number, } | { "call": "undo", operation: string, } | { "call": "automations" } | { "call": "end_automation", id: string, } | { "call": "usage" } | { "call": "verify_activity" } | { "call": "purge", older_than_seconds: number | null, } | { "call": "diagnostics" };

/**
 * A password, passphrase, key or token. It prints as nothing and is wiped when dropped.
 */
export type Secret = string;

/**
 * Where a secret is read from, each time that it is needed.
 */
export type SecretRef = { "env": string } | { "file": string } | { "keyring": string };

/**
 * When TLS starts. There is no mode without it.
 */
export type Security = "starttls" | "tls";

/**
 * What `init` has gathered.
 */
export type Setup = {
/**
 * The account's name.
 */
name: string,
/**
 * Its login.
 */
username: string,
/**
 * Its password.
 */
password: Secret,
/**
 * Where the password will be found; without this it goes into the OS credential store.
 */
password_ref: SecretRef | null,
/**
 * Its IMAP port.
 */
imap: Endpoint,
/**
 * Its SMTP port.
 */
smtp: Endpoint | null,
/**
 * How much of its mail to keep.
 */
storage: Depth,
/**
 * The preset. Needed the first time; later, none leaves policy as it is.
 */
preset: Preset | null,
/**
 * The first time: where the key is found; without this one is made in the OS credential store.
 */
key_ref: SecretRef | null,
/**
 * The first time: the owner's passphrase, needed where the OS offers no proof of presence.
 */
passphrase: Secret | null,
/**
 * A client to pair, so that the configuration printed at the end works at once.
 */
client: string | null, };

/**
 * An entry to copy by hand.
 */
export type Snippet = {
/**
 * Where it belongs.
 */
file: string | null,
/**
 * In that file's format.
 */
text: string,
/**
 * The same as JSON.
 */
value: unknown, };

/**
 * Where an operation stands.
 */
export type Status = "done" | "partial" | "running" | "approval_pending" | "denied" | "expired" | "cancelled" | "failed" | "delivery_unknown";

/**
 * A group of tools that the owner turns on per client.
 */
export type ToolSet = "mail" | "transfer" | "automation" | "advanced";

/**
 * How much agents have done, and how much is kept.
 */
export type Usage = {
/**
 * The last 14 local days, oldest first.
 */
days: Array<Day>,
/**
 * One for each account.
 */
accounts: Array<AccountUsage>,
/**
 * The journal's size on disk.
 */
journal_bytes: number, };

/**
 * An answer of policy, ordered from the most to the least permissive.
 */
export type Verdict = "allow" | "ask" | "deny";

/**
 * A reason to look twice at a recipient.
 */
export type Warning = { "kind": "first_time" } | { "kind": "look_alike",
/**
 * The known domain.
 */
of: string, } | { "kind": "reply_to_differs",
/**
 * That message's sender.
 */
sender: string, } | { "kind": "only_in_mail" };
