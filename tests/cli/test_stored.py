"""Data folders that other releases wrote: an earlier one opens whole, and a later one is left alone."""

import hashlib
import hmac
import json
import shutil
import subprocess
import urllib.request
from pathlib import Path

from support import PROOF, Case, until

FOLDERS = Path(__file__).parent / "folders"
KEY = "5a" * 32


def raise_version(database, purpose):
    """Sets `user_version` to the highest there is, in the first page of a SQLCipher 4 file."""
    key, data = hashlib.sha256(bytes.fromhex(KEY) + purpose.encode()).digest(), database.read_bytes()
    salt, text, vector = data[:16], data[16:4016], data[4016:4032]

    def crypt(way, text):
        command = ["openssl", "enc", way, "-aes-256-cbc", "-nopad", "-K", key.hex(), "-iv", vector.hex()]
        return subprocess.run(command, input=text, capture_output=True, check=True).stdout

    plain = crypt("-d", text)
    sealed = crypt("-e", plain[:44] + b"\x7f\xff\xff\xff" + plain[48:]) + vector
    mac_key = hashlib.pbkdf2_hmac("sha512", key, bytes(byte ^ 0x3A for byte in salt), 2, 32)
    database.write_bytes(salt + sealed + hmac.digest(mac_key, sealed + b"\1\0\0\0", "sha512") + data[4096:])


class Stored(Case):
    """Without its password an account connects to nothing, so whatever it answers was stored."""

    def unpack(self, folder):
        """Gives what is known of the folder. The clock is put back to its time, so nothing has run out."""
        shutil.rmtree(self.home, ignore_errors=True)
        shutil.copytree(folder / "home", self.home).chmod(0o700)
        facts, *answers = map(json.loads, (folder / "answers.jsonl").read_text().splitlines())
        self.env["KEY"] = KEY
        self.set_clock(facts["made"] + 10)
        return facts, answers

    def waiting(self):
        return {request["id"]: request for request in self.owner("approvals", "list")}

    def approve(self, request, *flags):
        return self.attempt("approvals", "approve", request, "--yes", *flags, *PROOF)

    def trust_this_release(self):
        before = self.waiting()
        self.call("accounts_list", client="remote")
        for request in self.waiting().keys() - before.keys():
            self.assertEqual(self.approve(request).returncode, 0)

    def assert_holds(self, answer, recorded, place):
        """A later release may add fields, and nothing else."""
        if isinstance(recorded, dict):
            for name, item in recorded.items():
                self.assertIn(name, answer, place)
                self.assert_holds(answer[name], item, [*place, name])
        elif isinstance(recorded, list):
            self.assertEqual(len(answer), len(recorded), place)
            for number, pair in enumerate(zip(answer, recorded)):
                self.assert_holds(*pair, [*place, number])
        else:
            self.assertEqual(answer, recorded, place)

    def assert_token_works(self, url, token):
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).encode()
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        request = urllib.request.Request(url, body, {**headers, "Authorization": f"Bearer {token}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            self.assertEqual(response.status, 200)

    def assert_goes_on(self, due):
        """Each stored plan is still the one that the owner was shown, and stored mail leaves."""
        requests = self.waiting()
        (send,) = (name for name, request in requests.items() if request["details"].get("sends"))
        for name in requests.keys() - {send}:
            self.approve(name, *(["--folder", self.folder] if requests[name]["folder"] is not None else []))
        self.assertEqual(list(self.waiting()), [send])
        # Their receivers are nobody's, and there are about to be events.
        for webhook in self.owner("webhooks", "list"):
            self.ok("webhooks", "delete", webhook["id"])
        self.init(self.simulate(), key_ref=None, preset=None)
        self.assertEqual(self.approve(send).returncode, 0)
        self.owner("sync", "--wait")
        self.owner("policy", "set", "send", "allow")
        self.set_clock(due)
        until(lambda: all(job["status"] == "done" for job in self.call("jobs_list")["items"]))
        until(lambda: {"Waiting", "Scheduled"} <= set(self.subjects("Sent")))

    def test_each_release_s_folder_opens_whole(self):
        folders = sorted(path.parent for path in FOLDERS.glob("*/home"))
        self.assertTrue(folders)
        for folder in folders:
            with self.subTest(folder.name):
                facts, answers = self.unpack(folder)
                host = self.start(*self.program, "serve", "--json", "--http", "127.0.0.1:0")
                self.assert_token_works(json.loads(host.stdout.readline())["url"], facts["token"])
                self.trust_this_release()
                for command, recorded in answers:
                    self.assert_holds(self.owner(*command), recorded, command)
                self.assert_goes_on(facts["due"])
                self.owner("activity", "--verify")
                host.terminate()
                host.wait()

    def test_a_newer_release_s_data_is_refused_and_left_as_it_is(self):
        def overwrite(text):
            return lambda path: path.write_text(text)

        self.unpack(FOLDERS / "0.1.0")
        self.trust_this_release()
        for pattern, make_newer, is_all_kept in [
            ("key.json", overwrite('{"format": 2, "keys": []}'), True),
            ("journal.db", lambda path: raise_version(path, "journal"), True),
            ("mirror-*.db", lambda path: raise_version(path, "mirror proton"), False),
            ("policy.toml", overwrite('novelty = true\nformat = 2\npreset = "autonomous"\n'), False),
        ]:
            with self.subTest(pattern):
                (path,) = self.home.glob(pattern)
                ours = path.read_bytes()
                make_newer(path)
                before = self.stored()
                told = self.call("messages_list")["message"] + self.attempt("policy", "set", "send", "deny").stderr
                self.assertRegex(told, "newer Drawbridge.*update Drawbridge")
                after = self.stored()
                self.assertTrue(after == before if is_all_kept else after[path.name] == before[path.name])
                path.write_bytes(ours)

    def test_a_newer_release_s_lines_stay_in_the_audit_s_copy(self):
        self.unpack(FOLDERS / "0.1.0")
        copy, line = self.home / "logs/audit.jsonl", '{"format":2,"when":0}\n'
        copy.write_text(line + copy.read_text())
        self.owner("purge", "--older-than", "0d")
        self.assertEqual(copy.read_text().splitlines(keepends=True)[:-1], [line])
