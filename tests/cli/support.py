"""A user's machine in a temporary folder, with the real program and a simulated Bridge."""

import contextlib
import json
import os
import re
import secrets
import select
import socket
import subprocess
import tempfile
import termios
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DRAWBRIDGE = os.path.abspath(os.environ.get("DRAWBRIDGE", ROOT / "target/debug/drawbridge"))
MAIL = ROOT / "tests/mcp/mail"
PASSPHRASE = "a long passphrase for tests"
PROOF = ("--passphrase-ref", "env:PASSPHRASE")
KEY = secrets.token_hex(32)
PATIENCE = 30


def until(check):
    """Polls until `check` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (value := check()):
        if time.monotonic() > deadline:
            raise AssertionError("it never came true")
        time.sleep(0.05)
    return value


def write_secret(path, text):
    path.touch(0o600)
    path.write_text(text)
    return f"file:{path}"


def list_inbox(launcher):
    """Lists the inbox over MCP, and gives the result's text."""
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "messages_list", "arguments": {"mailbox": "INBOX"}}
    for method, params in [("initialize", hello), ("tools/call", call)]:
        request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        print(json.dumps(request), file=launcher.stdin, flush=True)
        answer = json.loads(launcher.stdout.readline())
    return answer["result"]["content"][0]["text"]


class Relay:
    """A fixed port in front of a server, so that the server can go away or be replaced."""

    def __init__(self, target):
        self.port, self.sockets = 0, []
        self.open(target)

    def open(self, target):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.sockets.append(listener)
        threading.Thread(target=self.accept, args=(listener, target), daemon=True).start()

    def accept(self, listener, target):
        with contextlib.suppress(OSError):
            while True:
                pair = [listener.accept()[0], socket.socket()]
                self.sockets += pair
                pair[1].connect(("127.0.0.1", target))
                for ends in (pair, pair[::-1]):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    @staticmethod
    def copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def close(self):
        while self.sockets:
            with self.sockets.pop(0) as end, contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Terminal:
    """A command on a pseudo-terminal, as a person runs it."""

    def __init__(self, case, *command, **options):
        self.master, slave = os.openpty()
        case.addCleanup(os.close, self.master)
        self.shown, self.read = "", 0
        # Only the process that opens a terminal first in its session is controlled by it.
        self.child = case.start("setsid", "--ctty", *command, stdin=slave, stdout=slave, stderr=slave, **options)
        os.close(slave)

    def more(self):
        with contextlib.suppress(OSError):
            if select.select([self.master], [], [], PATIENCE)[0]:
                self.shown += os.read(self.master, 1 << 16).decode(errors="replace")
                return True
        return False

    def expect(self, pattern):
        while not (found := re.compile(pattern).search(self.shown, self.read)):
            if not self.more():
                raise AssertionError(f"{pattern!r} was not shown in:\n{self.shown}")
        self.read = found.end()

    def answer(self, pattern, text, hidden=False):
        self.expect(pattern)
        if hidden:
            until(lambda: not termios.tcgetattr(self.master)[3] & termios.ECHO)
        os.write(self.master, f"{text}\n".encode())

    def finish(self):
        while self.more():
            pass
        return self.child.wait(PATIENCE)


class Case(unittest.TestCase):
    """Each test has a home folder of its own, and reaches no bus of the machine that it runs on."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.program = [DRAWBRIDGE]
        self.home = self.folder / ".local/share/drawbridge"
        self.env = {
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "PATH": "/usr/bin:/bin:/usr/sbin",
            "PASSPHRASE": PASSPHRASE,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/session-bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/system-bus",
        }

    def start(self, *command, **options):
        """Starts a process, which ends with the test."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "env": self.env, **options}
        child = self.enterContext(subprocess.Popen(list(map(str, command)), **options))
        self.addCleanup(child.terminate)
        return child

    def attempt(self, *args, input=""):
        command = list(map(str, [*self.program, *args]))
        return subprocess.run(
            command, env=self.env, input=input, capture_output=True, text=True, timeout=2 * PATIENCE, check=False
        )

    def ok(self, *args, **options):
        result = self.attempt(*args, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("panicked", result.stderr)
        return result.stdout

    def owner(self, *args):
        """Runs a command with proof, and gives the data that it prints."""
        return json.loads(self.ok(*args, *PROOF, "--json") or "null")

    def refused(self, status, pattern, *args, **options):
        """Runs a command that must fail, and end with one sentence that names the next step."""
        result = self.attempt(*args, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertRegex(result.stderr.splitlines()[-1], pattern)
        return result

    def call(self, tool, client="default", **arguments):
        """A tool's result or error."""
        return json.loads(self.attempt("call", tool, json.dumps(arguments), "--client", client).stdout)

    def simulate(self, *args, mail=MAIL):
        return json.loads(self.start(DRAWBRIDGE, "simulate", "--mail", mail, *args).stdout.readline())

    def flags(self, bridge, **changes):
        """The flags of `init --yes` for this Bridge. One that is None is left out."""
        flags = {
            **{name: bridge[name] for name in ("host", "imap_port", "smtp_port", "username")},
            "tls_ca_file": bridge["certificate"],
            "preset": "assistant",
            "secret_ref": write_secret(self.folder / "password", bridge["password"]),
            "key_ref": write_secret(self.folder / "key", KEY),
            **changes,
        }
        return [f"--{name.replace('_', '-')}={value}" for name, value in flags.items() if value is not None]

    def init(self, bridge, **changes):
        return self.owner("init", "--yes", *self.flags(bridge, **changes))

    def serve(self, *args):
        host = self.start(*self.program, "serve", *args, stderr=subprocess.PIPE)
        self.assertIn("Serving", host.stdout.readline())
        return host

    def start_session_bus(self):
        """A session bus that can start nothing by itself."""
        config = self.folder / "bus.conf"
        config.write_text(
            f"<busconfig><type>session</type><listen>{self.env['DBUS_SESSION_BUS_ADDRESS']}</listen>"
            '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>'
            "</policy></busconfig>"
        )
        bus = self.start("dbus-daemon", "--config-file", config, "--print-address", stderr=subprocess.DEVNULL)
        bus.stdout.readline()
        return bus

    def set_clock(self, moment):
        """Moves the wall clock to this Unix time, for the programs that have started since it was first set."""
        (new := self.folder / "clock.new").write_text(f"{round(moment - time.time()):+}")
        self.env |= {
            "LD_PRELOAD": "/usr/$LIB/faketime/libfaketimeMT.so.1",
            "FAKETIME_TIMESTAMP_FILE": str(new.replace(self.folder / "clock")),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_DISABLE_SHM": "1",
            "NO_FAKE_STAT": "1",
        }

    def stored(self):
        """The bytes of the data folder's files, without its logs and SQLite's scratch files."""
        files = [path for path in self.home.iterdir() if path.is_file() and not path.name.endswith("-shm")]
        return {path.name: data for path in files if (data := path.read_bytes())}

    def doctor(self):
        return {check["id"]: check for check in json.loads(self.attempt("doctor", "--json").stdout)}

    def subjects(self, mailbox="INBOX", **arguments):
        listed = self.call("messages_list", mailbox=mailbox, **arguments)
        return [message["subject"] for message in listed.get("messages", [])]
