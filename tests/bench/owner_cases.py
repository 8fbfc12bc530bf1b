"""The owner's commands, for `everything.py`. A time is from starting the program to its end, or its first line."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from typing import Any

import fixtures
from account import SCRATCH_MAILBOX
from agent import Agent, expect
from change_cases import FRIEND, TRANSFERRED, Changes, listed, tomorrow, unique
from mcp_client import daemon

WAY = "command"
LEFT_OUT = {
    "passphrase": "the new one has to be typed in a terminal",
    "probe": "it tests a Bridge, on an account that holds no mail, and waits for its polls",
    "simulate": "it is the mail server here",
}


def commands(program: list[str]) -> Iterator[str]:
    """Every command that the program's help names, as its words."""
    usage = subprocess.run([*program, "-h"], capture_output=True, text=True, check=True).stdout
    listing = usage.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^  (?!help )(\S+)", listing):
        yield from [f"{name} {inner}" for inner in commands([*program, name])] or [name]


class Owner:
    def __init__(self, changes: Changes, agent: Agent) -> None:
        self.changes, self.host, self.agent, self.watch = changes, changes.host, agent, agent.watch

    def time(self, name: str, *arguments: str, case: str = "") -> Any:
        with self.watch.timing(name, case, WAY):
            output = self.host.run(*name.split(), *arguments)
        return json.loads(output) if output.startswith(("{", "[")) else output

    def status(self) -> None:
        expect(self.time("accounts list")[0]["id"] == "proton", "the account")
        for name in ("accounts addresses", "doctor", "diagnostics", "sync"):
            expect(self.time(name), name)
        self.time("sync", "--wait", case="--wait")
        expect(self.time("activity"), "activity")
        expect(self.time("activity", "--tool=mail_send", case="filtered"), "a send's activity")
        self.time("activity", "--verify", case="--verify")
        expect("drawbridge" in self.time("completions", "bash"), "completions")
        self.time("man", str(self.host.files / "man"))
        expect((self.host.files / "man/drawbridge.1").exists(), "the manual")

    def clients(self) -> None:
        name = unique()
        self.time("clients add", name)
        expect(name in [client["id"] for client in self.time("clients list")], "the new client")
        with self.watch.timing("mcp", "to tools/list", WAY):
            launcher = self.host.over_stdio(name)
        launcher.close()
        self.time("clients revoke", name)
        (self.host.home / ".cursor").mkdir(exist_ok=True)
        for verb in ("config", "install", "uninstall"):
            self.time(f"clients {verb}", "cursor")
        expect(self.time("clients detect"), "the clients")
        with (
            self.watch.timing("ui", "to its address", WAY),
            daemon([*self.host.command, "ui", "--listen=127.0.0.1:0", "--json"], self.host.env) as (_, line),
        ):
            expect(json.loads(line)["url"], line)

    def policy(self) -> None:
        place = f"--client={unique()}"
        expect(self.time("policy show"), "the policy")
        self.time("policy set", "send", "deny", place)
        self.time("policy constraints set", "--recipients-per-message=5", place)
        self.time("policy grant", "send", "--minutes=5", place)
        self.time("policy revoke", "send", place)
        self.time("policy remove", place)
        self.time("policy preset", "autonomous")
        self.time("policy validate", str(self.host.home / "data/policy.toml"))
        self.time("policy reload")

    def stopping(self) -> None:
        for name in ("pause", "resume", "lock", "unlock"):
            self.time(name)
        self.first_listing("unlock", "the first listing after it")

    def first_listing(self, name: str, case: str) -> None:
        with self.watch.timing(name, case, WAY):
            expect(json.loads(self.host.run("call", "messages_list"))["messages"], "a listing")

    def approvals(self) -> None:
        (query, count), pending = self.changes.newest(500), []
        for starred in (True, False):
            arguments = json.dumps({"query": query, "starred": starred})
            pending += [
                json.loads(self.host.run("call", "messages_set_flags", arguments, "--client=asker"))["operation"]
            ]
        case = "starring 500"
        expect([request["id"] for request in self.time("approvals list", case=case)] == pending, "what waits")
        expect(self.time("approvals show", pending[0], case=case)["id"] == pending[0], "the request")
        self.time("approvals deny", pending[1], case=case)
        self.time("approvals approve", pending[0], "--yes", case=case)
        expect(self.agent.ask("stats_get", query=f"{query} is:starred")["total"] == count, "starred mail")
        self.time("undo", pending[0], case=case)
        expect(not self.agent.ask("stats_get", query=f"{query} is:starred").get("total"), "no starred mail")

    def orders(self) -> None:
        name, ask = unique(), self.agent.ask
        ask("jobs_send", at=tomorrow(), to=[FRIEND], subject=name, body="Later")
        ask("rules_create", name=name, query=f"subject:{name}", starred=True)
        ask("saved_searches_create", name=name, query="is:unread")
        request = ask("webhooks_create", url=f"{self.changes.webhook}/{name}", ending="approval_pending")
        self.host.run("approvals", "approve", request["operation"], "--yes")
        for kind, tools in {
            "jobs": "jobs",
            "rules": "rules",
            "searches": "saved_searches",
            "webhooks": "webhooks",
        }.items():
            newest = listed(ask(f"{tools}_list"))[0]
            expect(newest in [order["id"] for order in self.time(f"{kind} list")], kind)
            self.time(f"{kind} delete", newest)

    def transfer(self) -> None:
        source, (query, count) = self.host.files / f"{unique()}.mbox", self.changes.newest(TRANSFERRED)
        source.write_bytes(fixtures.mbox(fixtures.letter() for _ in range(TRANSFERRED)))
        imported = self.time("import", str(source), "--mailbox", SCRATCH_MAILBOX, case="100 messages")
        exported = self.time("export", str(self.host.files / f"{unique()}.mbox"), "--query", query, case="100 messages")
        expect((imported["imported"], exported["exported"]) == (TRANSFERRED, count), [imported, exported])

    def upkeep(self) -> None:
        self.time("purge")
        with self.watch.timing("init", "again, on an account that exists", WAY):
            self.host.run(*self.host.init())

    def without_host(self) -> None:
        self.host.stop()
        try:
            expect(self.time("call", "messages_list", case="a listing, with no host")["messages"], "a listing")
            expect(self.time("accounts list", case="with no host"), "the account")
            expect(self.time("activity", case="with no host"), "activity")
        finally:
            with self.watch.timing("serve", "to its first line", WAY):
                self.host.launch()
        self.first_listing("serve", "the first listing after it")

    def all(self) -> list[Callable[[], None]]:
        """Those that close the mirror come last, since it takes a moment to be at its best again."""
        return [
            *(self.status, self.clients, self.policy, self.approvals, self.orders, self.transfer),
            *(self.upkeep, self.stopping, self.without_host),
        ]
