"""The owner's commands."""

import json
import subprocess

from support import DRAWBRIDGE, PASSPHRASE, PROOF, ROOT, Case, Terminal, until


class Owner(Case):
    def setUp(self):
        super().setUp()
        self.bridge = self.simulate()
        self.init(self.bridge)
        self.host = self.serve()
        self.owner("sync", "--wait")

    def error(self, **options):
        return self.call("messages_list", mailbox="INBOX", **options).get("error")

    def verdict(self, action, *place):
        return next(row["value"] for row in self.owner("policy", "show", *place)["actions"] if row["id"] == action)

    def ask_to_send(self, subject, body="Yes."):
        letter = {"to": ["ann@example.com"], "bcc": ["bo@example.net"], "subject": subject, "body": body}
        held = self.start(DRAWBRIDGE, "call", "mail_send", json.dumps(letter))
        [request] = until(lambda: self.owner("approvals", "list"))
        return held, request["id"]

    def test_without_proof_only_status_and_tightening_work(self):
        held, request = self.ask_to_send("Unproven")
        self.env["WRONG"] = "not the passphrase"
        self.refused(3, "passphrase", "approvals", "approve", request, "--passphrase-ref", "env:WRONG")
        for command in [
            f"approvals approve {request} --yes",
            f"approvals show {request}",
            "approvals list",
            "activity",
            "accounts remove proton",
            "accounts storage live",
            "accounts addresses --add x@example.com",
            "clients add new",
            "policy set send allow",
            "policy preset autonomous",
            "policy grant send --minutes 5",
            "policy constraints set --sends-per-hour 99",
            "probe --yes-dedicated-test-account",
            "purge --older-than 0s",
            "ui --listen 127.0.0.1:0",
        ]:
            with self.subTest(command):
                self.refused(3, "passphrase", *command.split())
        for command in ["accounts", f"approvals deny {request}", "policy set delete deny", "pause"]:
            self.ok(*command.split())
        self.refused(3, "passphrase", "resume")
        self.ok("clients", "revoke", "default")
        self.ok("lock")
        self.refused(3, "passphrase", "unlock")
        self.assertEqual(json.load(held.stdout)["status"], "denied")

    def test_a_request_is_shown_inert_and_approved_in_a_terminal(self):
        held, request = self.ask_to_send("Friday", "Yes.\nTo: boss@example.com\x1b[2K\u202e")
        for answer, status in [("", 3), ("y", 0)]:
            terminal = Terminal(self, DRAWBRIDGE, "approvals", "approve", request)
            terminal.answer("Passphrase: ", PASSPHRASE, hidden=True)
            terminal.answer(r"Send\? \[y/N\]: ", answer)
            self.assertEqual(terminal.finish(), status, terminal.shown)
        self.assertRegex(terminal.shown, r"(?s)\nTo: +ann@example.com.*\nBcc: +bo@example.net.*\nSubject: +Friday")
        self.assertIn("  | To: boss@example.com", terminal.shown)
        self.assertNotRegex(terminal.shown, "[\x1b\u202e]")
        self.assertEqual(json.load(held.stdout)["status"], "done")
        until(lambda: self.subjects("Sent") == ["Friday"])

    def test_a_request_is_refused_with_a_note_or_kept_as_a_draft(self):
        held, request = self.ask_to_send("Refused")
        self.assertIn(request, self.ok("approvals", "list", *PROOF))
        self.assertEqual(self.owner("approvals", "show", request)["details"]["mails"][0]["subject"], "Refused")
        self.ok("approvals", "deny", request, "--note", "Not on a Friday")
        self.assertIn("Not on a Friday", held.stdout.read())
        self.refused(1, "approvals list", "approvals", "approve", request, *PROOF)
        held, request = self.ask_to_send("Kept")
        self.owner("approvals", "approve", request, "--keep-as-draft")
        until(lambda: self.subjects("Drafts") == ["Kept"])
        self.assertEqual(self.subjects("Sent"), [])

    def test_pause_and_lock_refuse_agents_and_outlast_the_host(self):
        for stop, error, start in [("pause", "paused", "resume"), ("lock", "locked", "unlock")]:
            self.ok(stop)
            self.assertEqual(self.error(), error)
            self.host.terminate()
            self.assertEqual(self.host.wait(), 0)
            self.host = self.serve()
            self.assertEqual(self.error(), error)
            self.assertIn(error, self.ok("accounts"))
            self.assertIn(f"drawbridge {start}", self.ok("doctor"))
            self.owner(start)
            self.assertEqual(self.subjects(), ["Lunch on Friday"])

    def test_clients_are_paired_and_revoked(self):
        token = self.owner("clients", "add", "helper", "--tools", "mail,advanced", "--http-token")["token"]
        listed = {
            "id": "helper",
            "tools": ["mail", "advanced"],
            "http_token": True,
            "revoked": False,
            "last_call": None,
        }
        self.assertIn(listed, self.owner("clients", "list"))
        self.assertNotIn(token, self.ok("clients", "list", *PROOF))
        self.assertIsNone(self.error(client="helper"))
        self.ok("clients", "revoke", "helper")
        self.assertEqual((self.error(client="helper"), self.error()), ("denied", None))

    def test_policy_is_set_granted_and_constrained(self):
        self.ok("policy", "set", "read", "deny", "--client", "default")
        self.assertEqual((self.verdict("read"), self.verdict("read", "--client", "default")), ("allow", "deny"))
        self.assertEqual(self.error(), "denied")
        self.owner("policy", "grant", "read", "--minutes", "5", "--client", "default")
        self.assertIsNone(self.error())
        self.ok("policy", "revoke", "read", "--client", "default")
        self.assertEqual(self.error(), "denied")
        self.owner("policy", "remove", "--client", "default")
        self.assertIsNone(self.error())
        self.ok("policy", "constraints", "set", "--hidden-senders", "ann@example.com", "bank.example")
        self.assertEqual(self.subjects(), [])
        self.refused(2, "sends.per.hour", "policy", "constraints", "set", "--sends-per-hour", "lots", *PROOF)
        self.ok("policy", "preset", "reader")
        self.assertRegex(self.ok("policy", "show", *PROOF), r"send +deny +.*reader")

    def test_an_edit_of_the_file_that_widens_waits_for_proof(self):
        file = self.home / "policy.toml"
        self.assertIn("denies everything", self.ok("policy", "validate", "/dev/null"))
        file.write_text('preset = "autonomous"\n')
        self.ok("policy", "validate", file)
        self.assertIn("send", self.refused(3, "passphrase", "policy", "reload").stderr)
        self.assertEqual(self.verdict("send"), "ask")
        self.owner("policy", "reload")
        self.assertEqual(self.verdict("send"), "allow")
        file.write_text('preset = "autonomous"\n[actions]\nsned = "deny"\n')
        self.refused(2, "[Ll]ine 3", "policy", "validate", file)
        until(lambda: self.error() == "denied")
        self.assertRegex(self.doctor()["setup"]["detail"], "[Ll]ine 3")

    def test_a_reload_confirms_only_what_it_showed(self):
        file = self.home / "policy.toml"
        file.write_text('preset = "assistant"\n[actions]\nexport = "allow"\n')
        terminal = Terminal(self, DRAWBRIDGE, "policy", "reload")
        terminal.expect("export goes from ask to allow")
        terminal.expect("current passphrase")
        file.write_text('preset = "autonomous"\n')
        terminal.answer("Passphrase", PASSPHRASE, hidden=True)
        terminal.expect("has changed since it was shown")
        self.assertEqual(terminal.finish(), 1)
        self.assertEqual((self.verdict("export"), self.verdict("send")), ("ask", "ask"))

    def test_accounts_are_changed(self):
        self.assertIn({"id": "me@example.org"}, self.owner("accounts", "addresses", "--add", "me@example.org"))
        self.assertNotIn({"id": "me@example.org"}, self.owner("accounts", "addresses", "--remove", "me@example.org"))
        for depth in ("live", "metadata", "index"):
            self.owner("accounts", "storage", depth)
            self.assertEqual(self.owner("sync", "--wait")[0]["account"]["storage"], depth)
            self.assertEqual(self.call("messages_search", query="harbour")["messages"][0]["subject"], "Lunch on Friday")
        self.refused(1, "proton", "pause", "nobody")

    def test_activity_is_filtered_verified_and_purged(self):
        self.subjects()
        self.call("messages_search", query="harbour")
        [row] = self.owner("activity", "--client", "default", "--tool", "messages_search", "--since", "1h")
        self.assertEqual((row["status"], row["caller"]["peer"]["executable"]), ("done", DRAWBRIDGE))
        self.assertIn("messages_list", self.ok("activity", *PROOF))
        self.assertGreaterEqual(self.owner("activity", "--verify")["verified"], 2)
        self.assertEqual(self.owner("purge", "--older-than", "7d"), {"erased": 0})
        until(lambda: self.owner("purge", "--older-than", "0s") and not self.owner("activity", "--client", "default"))
        self.assertIn("intact", self.ok("activity", "--verify", *PROOF))

    def test_an_agents_change_is_undone(self):
        operation = self.call("messages_archive", query="harbour")["operation"]
        self.assertEqual(self.subjects(), [])
        self.assertIn(operation, self.ok("activity", *PROOF))
        self.owner("undo", operation)
        self.assertEqual(self.subjects(), ["Lunch on Friday"])

    def test_the_passphrase_is_replaced(self):
        terminal = Terminal(self, DRAWBRIDGE, "passphrase")
        for question, answer in [
            ("New passphrase", "another long one"),
            ("again", "another long one"),
            ("Passphrase", PASSPHRASE),
        ]:
            terminal.answer(f"{question}: ", answer, hidden=True)
        self.assertEqual(terminal.finish(), 0, terminal.shown)
        self.refused(3, "passphrase", "approvals", "list", *PROOF)
        self.env["PASSPHRASE"] = "another long one"
        self.assertEqual(self.owner("approvals", "list"), [])

    def test_diagnostics_name_nobody(self):
        self.subjects()
        report = json.dumps(self.owner("diagnostics"))
        self.assertIn(self.ok("--version").split()[1], report)
        for private in (self.bridge["password"], self.bridge["username"], "Lunch", PASSPHRASE, str(self.folder)):
            self.assertNotIn(private, report)

    def test_call_reads_standard_input_and_reports_errors_as_json(self):
        self.assertEqual(json.loads(self.ok("call", "messages_search", "-", input='{"query":"café"}'))["total"], 1)
        for args, error in [(["messages_list", "[1"], "invalid_arguments"), (["approve"], "unknown_tool")]:
            self.assertEqual(json.loads(self.refused(2, ".", "call", *args).stdout)["error"], error)

    def test_the_probe_finds_nothing_amiss_with_the_simulator(self):
        self.refused(2, "--help", "probe")
        out = self.folder / "findings.json"
        evidence = self.owner("probe", "--yes-dedicated-test-account", "--out", out)
        self.assertIn(
            {"id": "cleanup", "holds": True}, [{"id": f["id"], "holds": f["holds"]} for f in evidence["findings"]]
        )
        self.assertEqual(json.loads(out.read_text()), evidence)

    def test_doctor_follows_a_client_to_bridge(self):
        self.assertIn("clients install", self.doctor()["clients"]["detail"])
        self.ok("clients", "install", "cursor")
        links = ["client:cursor", "host", "setup", "imap:proton", "smtp:proton", "account:proton"]
        self.assertEqual([(id, check["health"]) for id, check in self.doctor().items()], [(id, "ok") for id in links])
        self.ok("doctor")

        file = self.folder / ".cursor/mcp.json"
        file.write_text(file.read_text().replace(DRAWBRIDGE, "/moved/drawbridge"))
        self.ok("clients", "install", "zed", "--home", self.folder / "other")
        self.ok("clients", "install", "codex", "--client", "new")
        self.ok("clients", "install", "goose", "--socket", self.folder / "absent.sock")
        self.ok("clients", "install", "gemini")
        self.ok("clients", "revoke", "default")
        checks = self.doctor()
        for app, step in [
            ("cursor", "clients install cursor"),
            ("zed", f"--home {self.home}"),
            ("codex", "clients add new"),
            ("goose", "start the service"),
            ("gemini", "revoked"),
        ]:
            self.assertIn(step, checks[f"client:{app}"]["detail"])
        self.host.terminate()
        self.host.wait()
        self.assertIn("drawbridge serve", self.doctor()["host"]["detail"])
        self.assertEqual(self.attempt("doctor").returncode, 1)


class Manual(Case):
    def test_bash_completes_commands_and_their_values(self):
        script = f"{self.ok('completions', 'bash')}\nCOMP_WORDS=(drawbridge clients install cu); COMP_CWORD=3\n"
        script += '_drawbridge drawbridge cu install; echo "${COMPREPLY[@]}"'
        self.assertEqual(subprocess.check_output(["bash"], input=script, text=True), "cursor\n")

    def test_every_command_has_a_manual_page_and_a_place_in_the_docs(self):
        self.ok("man", self.folder / "man")
        self.assertIn("fingerprint", (self.folder / "man/drawbridge-init.1").read_text())
        docs = (ROOT / "docs/cli.md").read_text()
        for page in (self.folder / "man").glob("drawbridge-*.1"):
            self.assertIn("`" + " ".join(page.stem.split("-")[1:]), docs)
