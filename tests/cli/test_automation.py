"""Automation in a running host: the owner's commands, the real clock and a subscription."""

import json
from datetime import UTC, datetime, timedelta
from subprocess import PIPE

from support import PROOF, Case, until

EVENTS = "proton://accounts/personal/events"


class Automation(Case):
    def setUp(self):
        super().setUp()
        self.init(self.simulate(), preset="autonomous", account="personal")
        self.ok("clients", "add", "default", "--tools", "mail,automation", *PROOF)
        self.serve()
        self.ok("sync", "--wait")
        self.message = self.call("messages_list")["messages"][0]["id"]

    def remind(self, **later):
        return self.call("jobs_remind", id=self.message, at=(datetime.now(UTC) + timedelta(**later)).isoformat())

    def test_the_owner_lists_with_proof_and_ends_without(self):
        job = self.remind(days=1)["job"]
        self.call("rules_create", name="Bold \x1b[1m", query="from:ann", starred=True)
        self.refused(3, "passphrase", "jobs", "list")
        self.assertEqual([one["id"] for one in self.owner("jobs", "list")], [job])
        self.assertRegex(self.ok("rules", "list", *PROOF), "Name: Bold [^\x1b]+Query: from:ann")
        self.ok("jobs", "cancel", job)
        self.assertEqual(self.owner("jobs", "list"), [])
        self.refused(1, "list again", "jobs", "cancel", job)

    def test_a_job_runs_by_the_real_clock_and_subscribers_of_both_eras_are_told(self):
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        listen = {"_meta": meta, "notifications": {"resourceSubscriptions": [EVENTS]}}
        launchers = []
        for requests in [
            [("subscriptions/listen", listen)],
            [("initialize", hello), ("resources/subscribe", {"uri": EVENTS})],
        ]:
            launchers.append(launcher := self.start("timeout", 30, *self.program, "mcp", stdin=PIPE))
            for method, params in requests:
                request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
                print(json.dumps(request), file=launcher.stdin, flush=True)
                self.assertNotIn("error", json.loads(launcher.stdout.readline()))
        self.remind(seconds=3)
        until(lambda: self.call("jobs_list")["items"][0]["status"] == "done")
        for launcher in launchers:
            notices = map(json.loads, launcher.stdout)
            notice = next(one for one in notices if one.get("method") == "notifications/resources/updated")
            self.assertEqual(notice["params"]["uri"], EVENTS)
