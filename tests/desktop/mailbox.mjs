// What has left, read from the simulator by an IMAP client and a MIME parser that are not ours.

import { ImapFlow } from "imapflow";
import PostalMime from "postal-mime";

/** A site's login, as `drawbridge simulate` printed it. */
export async function loginOf(site) {
  const [{ account }] = JSON.parse(await site.owner("accounts", "--json"));
  return { host: account.imap.host, imap_port: account.imap.port, username: account.username, password: site.env.PASSWORD };
}

/** The messages in one mailbox. */
export async function mailIn({ host, imap_port, username, password }, mailbox) {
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
  const { exists } = await imap.mailboxOpen(mailbox, { readOnly: true });
  const messages = exists > 0 ? await imap.fetchAll("1:*", { source: true }) : [];
  await imap.logout();
  return Promise.all(messages.map(({ source }) => PostalMime.parse(source)));
}
