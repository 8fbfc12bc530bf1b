-- Times are Unix seconds. A column named *_key holds a salted hash.

-- JSON values, by name.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Every change that was asked for and not refused outright.
CREATE TABLE operations (
    id TEXT PRIMARY KEY,
    account TEXT NOT NULL,
    open INTEGER NOT NULL,          -- waiting or running
    changed INTEGER NOT NULL,
    started INTEGER,                -- when it was let through; the limits count from here
    sends INTEGER NOT NULL,
    discarded INTEGER NOT NULL,
    request TEXT NOT NULL,          -- hash of the client, tool and arguments
    fingerprint TEXT NOT NULL,      -- hash of the plan, equal for a repeat
    record TEXT NOT NULL            -- JSON: the Operation
) STRICT;
CREATE INDEX operations_open ON operations (open) WHERE open;
CREATE INDEX operations_started ON operations (account, started);
CREATE INDEX operations_request ON operations (request);
CREATE INDEX operations_fingerprint ON operations (fingerprint);

-- The large parts of an operation: its plan and what the owner is shown while it is open, then its undo.
CREATE TABLE papers (
    operation TEXT NOT NULL REFERENCES operations ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (operation, kind)
) STRICT;

-- One row for each recipient of mail that may have left, written before SMTP sees it.
-- It holds hashes only and is never purged: our own mail must never make a recipient known.
CREATE TABLE sends (
    content TEXT NOT NULL,
    message_key INTEGER NOT NULL,
    recipient_key INTEGER NOT NULL,
    time INTEGER NOT NULL,
    operation TEXT NOT NULL,
    accepted INTEGER NOT NULL
) STRICT;
CREATE INDEX sends_content ON sends (content);
CREATE INDEX sends_recipient ON sends (recipient_key);

-- What Proton does not keep for us: a draft's author and thread, and the labels of trashed mail.
CREATE TABLE notes (
    message INTEGER NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (message, kind)
) STRICT;

-- chain = SHA-256(previous chain, digest). A purged row keeps both hashes, so the rest still verifies.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    is_change INTEGER NOT NULL,
    row TEXT,                       -- JSON: the Activity
    digest BLOB NOT NULL,
    chain BLOB NOT NULL,
    client TEXT AS (row ->> '$.caller.client'),
    status TEXT AS (row ->> 'status')
) STRICT;
CREATE INDEX audit_tally ON audit (time, is_change, status, client);

-- Jobs, rules, saved searches and webhooks. A job has run once an operation has its id.
CREATE TABLE orders (id TEXT PRIMARY KEY, record TEXT NOT NULL, mails TEXT) STRICT;

-- What a client has been told of an account: how each message last stood, and the latest events.
CREATE TABLE feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    client TEXT NOT NULL,
    account TEXT NOT NULL,
    since INTEGER NOT NULL,
    last INTEGER NOT NULL,
    UNIQUE (client, account)
) STRICT;
CREATE TABLE sightings (
    feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE,
    message INTEGER NOT NULL,
    state INTEGER NOT NULL,
    PRIMARY KEY (feed, message)
) STRICT, WITHOUT ROWID;
CREATE TABLE events (
    feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE,
    number INTEGER NOT NULL,
    time INTEGER NOT NULL,
    kind TEXT NOT NULL,
    message INTEGER NOT NULL,
    PRIMARY KEY (feed, number)
) STRICT, WITHOUT ROWID;
