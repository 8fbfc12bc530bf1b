// The simulator's mail, through an IMAP client and a MIME parser that are not ours.

import { ImapFlow } from "imapflow";
import PostalMime from "postal-mime";

/** Takes a login as `drawbridge simulate` prints it. */
async function signIn({ host, imap_port, username, password }) {
  const imap = new ImapFlow({
    host,
    port: imap_port,
    secure: false,
    auth: { user: username, pass: password },
    // The simulator is the test's own, and makes a new certificate each time.
    tls: { rejectUnauthorized: false },
    logger: false,
  });
  await imap.connect();
  return imap;
}

/** Puts a message into the inbox. */
export async function deliver(login, source) {
  const imap = await signIn(login);
  await imap.append("INBOX", source);
  await imap.logout();
}

/** The messages in one mailbox. */
export async function mailIn(login, mailbox) {
  const imap = await signIn(login);
  const { exists } = await imap.mailboxOpen(mailbox, { readOnly: true });
  const messages = exists > 0 ? await imap.fetchAll("1:*", { source: true }) : [];
  await imap.logout();
  return Promise.all(messages.map(({ source }) => PostalMime.parse(source)));
}
