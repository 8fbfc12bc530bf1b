// What has left, read from the simulator by an IMAP client and a MIME parser that are not ours.

import { ImapFlow } from "imapflow";
import PostalMime from "postal-mime";

/** The messages in one of the site's mailboxes. */
export async function mailIn(site, mailbox) {
  const [{ account }] = JSON.parse(await site.owner("accounts", "--json"));
  const imap = new ImapFlow({
    host: account.imap.host,
    port: account.imap.port,
    secure: account.imap.security === "tls",
    auth: { user: account.username, pass: site.env.PASSWORD },
    // The simulator is the test's own, and makes a new certificate each time.
    tls: { rejectUnauthorized: false },
    logger: false,
  });
  await imap.connect();
  const { exists } = await imap.mailboxOpen(mailbox, { readOnly: true });
  const messages = exists > 0 ? await imap.fetchAll("1:*", { source: true }) : [];
  await imap.logout();
  return Promise.all(messages.map(({ source }) => PostalMime.parse(source)));
}
