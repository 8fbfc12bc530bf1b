#!/usr/bin/env python3
"""Serve a corpus from a private Dovecot 2.3 on 127.0.0.1, laid out like a Proton account.

    dovecot.py start SCRATCH --corpus DIR --port 21143 --tls-port 21993
    dovecot.py start SCRATCH        # again, with the mail and ports it had
    dovecot.py stop SCRATCH

Everything lives under SCRATCH, including the self-signed certificate, SCRATCH/cert.pem.
Like Bridge, this server has no full-text index. Its "All Mail" is a snapshot of the corpus.
"""

from __future__ import annotations

import argparse
import contextlib
import grp
import imaplib
import json
import os
import pwd
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

USER = "owner@example.com"
PASSWORD = "bench-password"
SPECIAL_USE = {
    "All Mail": "All",
    "Archive": "Archive",
    "Drafts": "Drafts",
    "Sent": "Sent",
    "Spam": "Junk",
    "Starred": "Flagged",
    "Trash": "Trash",
}

CONFIG = """\
protocols = imap
listen = 127.0.0.1
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/dovecot.log
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
default_vsz_limit = 2G
first_valid_uid = 1
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_mechanisms = plain login
mail_location = maildir:{root}/mail:LAYOUT=fs
mail_max_userip_connections = 200
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {root}/passwd
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail
}}
namespace inbox {{
  inbox = yes
  separator = /
{mailboxes}
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def mail_account() -> pwd.struct_passwd:
    """Dovecot will not touch mail as root."""
    return pwd.getpwnam("dovecot") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


def write_maildir(corpus: Path, mail: Path) -> None:
    truth = json.loads((corpus / "truth.json").read_text(encoding="utf-8"))
    folders = {name: mail if name == "INBOX" else mail / name for name in [*truth["mailboxes"], *SPECIAL_USE]}
    for folder in [*folders.values(), mail / "Labels" / "Important"]:
        for part in ("cur", "new", "tmp"):
            (folder / part).mkdir(parents=True, exist_ok=True)
    for message in truth["messages"]:
        size, flags = message["size"], "S" if message["seen"] else ""
        name = f"{message['time']}.M{message['number']}.bench,S={size},W={size}:2,{flags}"
        target = folders[message["mailbox"]] / "cur" / name
        shutil.copyfile(corpus / message["file"], target)
        os.utime(target, (message["time"], message["time"]))
        os.link(target, folders["All Mail"] / "cur" / name)
    account = mail_account()
    for path in [mail, *mail.rglob("*")]:
        os.chown(path, account.pw_uid, account.pw_gid)


def prepare(root: Path, corpus: Path, port: int, tls_port: int) -> None:
    root.mkdir(parents=True, exist_ok=True)
    write_maildir(corpus, root / "mail")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
    extensions = "-addext subjectAltName=IP:127.0.0.1,DNS:localhost -addext basicConstraints=CA:FALSE"
    subprocess.run(f"{request} {extensions}".split(), cwd=root, check=True, capture_output=True)
    (root / "passwd").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
    account = mail_account()
    config = CONFIG.format(
        root=root,
        port=port,
        tls_port=tls_port,
        user=account.pw_name,
        group=grp.getgrgid(account.pw_gid).gr_name,
        login_user="dovenull" if os.geteuid() == 0 else account.pw_name,
        mailboxes="\n".join(
            f'  mailbox "{name}" {{\n    special_use = \\{use}\n  }}' for name, use in SPECIAL_USE.items()
        ),
    )
    (root / "dovecot.conf").write_text(config)


def warm(port: int, corpus: Path) -> None:
    """Fill Dovecot's header cache, so that the first server measured does not pay for it."""
    truth = json.loads((corpus / "truth.json").read_text(encoding="utf-8"))
    with imaplib.IMAP4("127.0.0.1", port) as imap:
        imap.login(USER, PASSWORD)
        for name in [*truth["mailboxes"], "All Mail"]:
            imap.select(f'"{name}"', readonly=True)
            imap.fetch("1:*", "(INTERNALDATE RFC822.SIZE ENVELOPE BODYSTRUCTURE)")


def master_pid(root: Path) -> int | None:
    """The pid of the Dovecot that runs from this directory, if one does."""
    with contextlib.suppress(OSError, ValueError):
        pid = int((root / "run" / "master.pid").read_text())
        if str(root / "dovecot.conf").encode() in Path(f"/proc/{pid}/cmdline").read_bytes():
            return pid
    return None


def start(root: Path) -> int:
    dovecot = shutil.which("dovecot") or "/usr/sbin/dovecot"
    with (root / "start.log").open("w") as log:
        done = subprocess.run([dovecot, "-c", root / "dovecot.conf"], stdout=log, stderr=log, check=False)
    deadline = time.monotonic() + 10
    while done.returncode == 0 and time.monotonic() < deadline:
        if pid := master_pid(root):
            return pid
        time.sleep(0.05)
    sys.exit(f"Dovecot did not start: {(root / 'start.log').read_text()}")


def stop(root: Path) -> None:
    """Stop the master and its children, which would otherwise go on serving open connections."""
    pid = master_pid(root)
    if pid is None:
        return
    children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    for process in [pid, *children]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGTERM)
    while master_pid(root):
        time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("scratch", type=Path, help="a short path that the dovecot user can reach")
    parser.add_argument("--corpus", type=Path, help="output of corpus.py; needed on the first start")
    parser.add_argument("--port", type=int, default=21143, help="IMAP with STARTTLS")
    parser.add_argument("--tls-port", type=int, default=21993, help="IMAP with implicit TLS")
    args = parser.parse_args()
    root = args.scratch.resolve()
    if args.action == "stop":
        stop(root)
        return
    if (root / "dovecot.conf").exists() == bool(args.corpus):
        parser.error("give --corpus with a new scratch directory, and only then")
    if args.corpus:
        prepare(root, args.corpus, args.port, args.tls_port)
    pid = master_pid(root) or start(root)
    if args.corpus:
        warm(args.port, args.corpus)
    print(f"pid {pid}, user {USER}, password {PASSWORD}")


if __name__ == "__main__":
    main()
