"""The official Python SDK, in both protocol eras, through the launcher and over HTTP."""

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

HERE = Path(__file__).resolve().parent
DRAWBRIDGE = os.path.abspath(os.environ.get("DRAWBRIDGE", HERE.parents[1] / "target/debug/drawbridge"))
ERAS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


class PythonSdk(unittest.IsolatedAsyncioTestCase):
    @classmethod
    def start(cls, *args):
        child = subprocess.Popen([DRAWBRIDGE, *args, "--home", cls.home], env=cls.env, stdout=subprocess.PIPE)
        cls.enterClassContext(child)
        cls.addClassCleanup(child.terminate)
        return child

    @classmethod
    def owner(cls, *args):
        command = [DRAWBRIDGE, *map(str, args), "--home", cls.home, "--passphrase-ref", "env:PASSPHRASE"]
        return subprocess.run(command, env=cls.env, stdout=subprocess.PIPE, check=True).stdout

    @classmethod
    def setUpClass(cls):
        cls.home = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.env = {**os.environ, "PASSPHRASE": "a long passphrase for tests", "KEY": secrets.token_hex(32)}
        cls.env |= {f"DBUS_{bus}_BUS_ADDRESS": f"unix:path={cls.home}/no-bus" for bus in ("SESSION", "SYSTEM")}
        bridge = json.loads(cls.start("simulate", "--mail", HERE / "mail").stdout.readline())
        cls.env["PASSWORD"] = bridge["password"]
        cls.owner(
            *("init", "--yes", "--account", "main", "--preset", "assistant", "--storage", "index"),
            *("--host", bridge["host"], "--imap-port", bridge["imap_port"], "--smtp-port", bridge["smtp_port"]),
            *("--username", bridge["username"], "--tls-ca-file", bridge["certificate"]),
            *("--secret-ref", "env:PASSWORD", "--key-ref", "env:KEY"),
        )
        cls.token = json.loads(cls.owner("clients", "add", "agent", "--http-token", "--json"))["token"]
        cls.owner("sync", "--wait")
        cls.launcher = StdioServerParameters(command=DRAWBRIDGE, args=["mcp", "--client", "agent", "--home", cls.home])
        cls.serve()

    @classmethod
    def serve(cls):
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        cls.url = f"http://{address}/mcp"
        host = cls.start("serve", "--http", address)
        while host.poll() is None:
            try:
                return httpx2.post(cls.url, trust_env=False)
            except httpx2.ConnectError:
                time.sleep(0.02)
        raise RuntimeError("the host did not start")

    def http(self):
        client = httpx2.AsyncClient(headers={"Authorization": f"Bearer {self.token}"}, trust_env=False)
        self.addAsyncCleanup(client.aclose)
        return streamable_http_client(self.url, http_client=client)

    def transports(self):
        return {"launcher": self.launcher, "http": self.http()}.items()

    async def test_mail_is_found_in_both_eras(self):
        for mode, version in ERAS.items():
            for name, transport in self.transports():
                with self.subTest(mode=mode, transport=name):
                    async with Client(transport, mode=mode) as client:
                        self.assertEqual(client.protocol_version, version)
                        self.assertIn("messages_search", [tool.name for tool in (await client.list_tools()).tools])
                        result = await client.call_tool("messages_search", {"query": "café"})
                        [found] = json.loads(result.content[0].text)["messages"]
                        self.assertEqual(found["subject"], "Lunch on Friday")
                        self.assertTrue((await client.call_tool("messages_get", {"ids": ["none"], "x": 1})).is_error)

    async def test_a_listener_hears_of_new_tools(self):
        for name, transport in self.transports():
            with self.subTest(transport=name), anyio.fail_after(20):
                self.owner("clients", "add", "agent", "--tools", "mail")
                async with Client(transport) as client, client.listen(tools_list_changed=True) as changes:
                    self.assertEqual((await client.list_tools()).cache_scope, "private")
                    self.owner("clients", "add", "agent", "--tools", "mail,advanced")
                    await anext(changes)
                    self.assertIn("accounts_sync", [tool.name for tool in (await client.list_tools()).tools])
