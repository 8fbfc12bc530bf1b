-- A slot is a message's place in the catalog. Blobs are postcard; *_key is a salted hash.

-- One row: the mailboxes, and how far sync has come.
CREATE TABLE state (id INTEGER PRIMARY KEY CHECK (id = 1), value BLOB NOT NULL) STRICT;

-- One row for each message, however many mailboxes show it. This is all that `live` keeps.
CREATE TABLE messages (slot INTEGER PRIMARY KEY, entry BLOB NOT NULL, thread_keys BLOB NOT NULL) STRICT;

-- Who got the mail that was found in Sent.
CREATE TABLE recipients (
    recipient_key INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    message_key INTEGER NOT NULL,
    PRIMARY KEY (recipient_key, slot)
) STRICT, WITHOUT ROWID;

-- Our own mail, for the minute until Bridge files it in Sent.
CREATE TABLE expected (slot INTEGER PRIMARY KEY, raw BLOB NOT NULL) STRICT;

-- From `metadata` on. Words are folded before they get here, so the tokenizer only splits at spaces.
CREATE TABLE heads (slot INTEGER PRIMARY KEY, head BLOB NOT NULL) STRICT;
CREATE VIRTUAL TABLE words USING fts5 (
    sender, recipient, cc, subject, list, body, filename,
    content = '', contentless_delete = 1, tokenize = 'ascii'
);

-- In `index` only, compressed with LZ4.
CREATE TABLE bodies (slot INTEGER PRIMARY KEY, body BLOB NOT NULL) STRICT;
CREATE TABLE file_texts (slot INTEGER PRIMARY KEY, texts BLOB NOT NULL) STRICT;
CREATE VIRTUAL TABLE file_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
