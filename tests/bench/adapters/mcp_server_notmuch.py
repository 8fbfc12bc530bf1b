"""mcp-server-notmuch (Python) over mbsync and notmuch (C, Xapian). Command: mcp-server-notmuch

The peer with a complete local index. It needs `mbsync` and `notmuch` on PATH. It never talks to
the mail server, so it sees no new mail and changes nothing there until mbsync is run again.
"""

import re
import subprocess

from account import Ref
from mcp_client import ServerError

from . import Adapter, Field, Unsupported

MBSYNC = """\
FSync no

IMAPStore far
Host {account.imap_host}
Port {account.imap_port}
User {account.user}
Pass "{account.password}"
AuthMechs LOGIN
SSLType {tls}
CertificateFile {account.certificate}
Timeout 0

MaildirStore near
Path {mail}/
Inbox {mail}/INBOX
SubFolders Verbatim

Channel mail
Far :far:
Near :near:
Patterns * !"All Mail" !Starred !Labels*
Sync Pull
Create Near
SyncState *
"""


class Server(Adapter):
    def configure(self) -> dict[str, str]:
        if not self.account.certificate:
            raise Unsupported("needs --certificate")
        mail = self.home / "mail"
        mail.mkdir(exist_ok=True)
        tls = "IMAPS" if self.account.implicit_tls else "STARTTLS"
        (self.home / "mbsyncrc").write_text(MBSYNC.format(account=self.account, tls=tls, mail=mail))
        notmuch = f"[database]\npath={mail}\n[new]\nignore=.mbsyncstate;.uidvalidity\n"
        (self.home / ".notmuch-config").write_text(notmuch)
        return {}

    def _run(self, *command: str) -> str:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ServerError(f"{command[0]}: {done.stderr.strip()}")
        return done.stdout

    def _notmuch(self, *arguments: str) -> str:
        return self._run("notmuch", f"--config={self.home / '.notmuch-config'}", *arguments)

    def build_index(self) -> None:
        self.configure()
        self._run("mbsync", "--quiet", "--config", str(self.home / "mbsyncrc"), "mail")
        self._notmuch("new", "--quiet")

    def handle(self, ref: Ref) -> tuple[str, str]:
        return ref.message_id, self._notmuch("search", "--output=threads", f"id:{ref.message_id[1:-1]}").strip()

    def _rows(self, query: str, limit: int) -> list[str]:
        reply = self.call("mail_search", query=query, granularity="messages", limit=limit)
        return reply.text.splitlines()[2:]

    def newest(self, mailbox: str, limit: int) -> list[str]:
        return self._rows(f'folder:"{mailbox}"', limit)

    def search(self, field: Field, query: str, mailbox: str | None) -> list[str]:
        term = f"{'from' if field == 'sender' else field}:{query}"
        return self._rows(f'{term} and folder:"{mailbox}"' if mailbox else term, 20)

    def read(self, handle: tuple[str, str]) -> str:
        return self.call("mail_read_message", message_id=handle[0]).text

    def thread(self, handle: tuple[str, str]) -> list[str]:
        return self._rows(handle[1], 50)

    def unread_counts(self, mailboxes: list[str]) -> dict[str, int]:
        answers = {name: self.call("mail_count", query=f'tag:unread and folder:"{name}"').text for name in mailboxes}
        return {name: int(re.findall(r"\d+", text)[0]) for name, text in answers.items()}
