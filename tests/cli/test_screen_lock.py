"""Locking with the screen, as a screensaver announces it on the session bus."""

import os
import socket
import struct

from support import Case, until

NAME = "org.freedesktop.ScreenSaver"
BUS = "org.freedesktop.DBus"
CALL, SIGNAL = 1, 4


def padded(data, size):
    return data + bytes(-len(data) % size)


def string(text):
    return struct.pack("<I", len(text)) + text.encode() + b"\0"


class Screensaver:
    """Just enough D-Bus to own a name and signal from it, which none of the command-line tools does."""

    def __init__(self, connection, path):
        self.connection, self.serial = connection, 0
        connection.connect(str(path))
        connection.sendall(b"\0AUTH EXTERNAL %s\r\n" % str(os.getuid()).encode().hex().encode())
        connection.recv(100)
        connection.sendall(b"BEGIN\r\n")
        self.send(CALL, BUS, "Hello", "", b"")
        self.send(CALL, BUS, "RequestName", "su", padded(string(NAME), 4) + bytes(4))

    def send(self, kind, interface, member, signature, body):
        fields = [b"\1\1o\0" + string("/" + interface.replace(".", "/"))]
        fields += [b"\2\1s\0" + string(interface), b"\3\1s\0" + string(member)]
        fields += [b"\6\1s\0" + string(BUS)] if kind == CALL else []
        header = b"".join(padded(field, 8) for field in fields) + b"\10\1g\0%c%s\0" % (
            len(signature),
            signature.encode(),
        )
        self.serial += 1
        start = struct.pack("<cBBBIII", b"l", kind, 0, 1, len(body), self.serial, len(header))
        self.connection.sendall(padded(start + header, 8) + body)

    def announce(self, locked):
        self.send(SIGNAL, NAME, "ActiveChanged", "b", struct.pack("<I", locked))


class ScreenLock(Case):
    def test_the_screen_locks_and_unlocks_but_lifts_no_other_lock(self):
        self.start_session_bus()
        screensaver = Screensaver(self.enterContext(socket.socket(socket.AF_UNIX)), self.folder / "session-bus")
        self.init(self.simulate())
        self.serve()

        def is_locked():
            return self.owner("diagnostics").get("locked", False)

        # The host subscribes in the background, and misses what is said before.
        until(lambda: screensaver.announce(True) or is_locked())
        self.assertEqual(self.call("messages_list", mailbox="INBOX")["error"], "locked")
        screensaver.announce(False)
        until(lambda: self.subjects() == ["Lunch on Friday"])

        screensaver.announce(True)
        until(is_locked)
        self.ok("lock")
        screensaver.announce(False)
        self.assertEqual([is_locked() for _ in range(5)], [True] * 5)
