"""The configuration files of MCP clients, as people and their editors save them."""

import json
import subprocess
import tomllib

from support import DRAWBRIDGE, Case, list_inbox

ARGS = ["mcp", "--client", "default"]
FILES = {
    "claude-desktop": ".config/Claude/claude_desktop_config.json",
    "claude-code": ".claude.json",
    "cursor": ".cursor/mcp.json",
    "vscode": ".config/Code/User/mcp.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "windsurf": ".config/devin/mcp_config.json",
    "zed": ".config/zed/settings.json",
    "lm-studio": ".lmstudio/mcp.json",
    "goose": ".config/goose/config.yaml",
    "hermes": ".hermes/config.yaml",
    "opencode": ".config/opencode/opencode.json",
}
SAMPLES = {
    "zed": """// Zed settings
{
  "theme": "Solarized é", /* inline */
  "context_servers": {
    // my notes
    "notes": {"command": "notes", "env": {"URL": "https://example.com//x"}}, // same line
  },
}
""",
    "cursor": '{"mcpServers":{"notes":{"command":"notes"}},"size":12345678901234567890123}',
    "codex": """# Codex settings
model = "é"  # inline

[mcp_servers.notes]  # my notes
command = 'C:\\notes'

# Profiles
[profiles.fast]
since = 2026-01-02
""",
    "hermes": """---
# Hermes settings
prompt: |
  mcp_servers:
    é
mcp_servers:  # my servers
    notes:
        command: notes
        args:
        - --all

# Tools
tools: [a, b]
""",
}
SAVINGS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}


class Clients(Case):
    def put(self, app, content):
        path = self.folder / FILES[app]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def found(self, app):
        return next(one for one in json.loads(self.ok("clients", "detect", "--json")) if one["id"] == app)

    def test_every_client_is_connected_and_disconnected(self):
        self.assertEqual([one["id"] for one in json.loads(self.ok("clients", "detect", "--json"))], list(FILES))
        for app, file in FILES.items():
            with self.subTest(app):
                self.assertFalse(self.found(app)["present"])
                change = json.loads(self.ok("clients", "install", app, "--client", app, "--json"))
                self.assertEqual(change, {"file": str(self.folder / file), "changed": True, "backup": None})
                self.assertEqual((self.folder / file).read_text(), self.ok("clients", "config", app, "--client", app))
                self.assertEqual(self.found(app)["entry"]["client"], app)
                self.assertIn("already", self.ok("clients", "install", app, "--client", app))
                self.ok("clients", "uninstall", app)
                self.assertEqual((self.found(app)["entry"], self.found(app)["problem"]), (None, None))
                self.assertIn("was not in", self.ok("clients", "uninstall", app))
        self.assertFalse(self.home.exists())

    def test_each_entry_has_its_clients_shape(self):
        standard = {"command": DRAWBRIDGE, "args": ARGS}
        goose = {"name": "drawbridge", "type": "stdio", "enabled": True, "cmd": DRAWBRIDGE, "args": ARGS}
        for app, section, entry in [
            ("generic", "mcpServers", standard),
            ("vscode", "servers", {"type": "stdio", **standard}),
            ("zed", "context_servers", standard),
            ("hermes", "mcp_servers", standard),
            ("goose", "extensions", goose),
            ("opencode", "mcp", {"type": "local", "command": [DRAWBRIDGE, *ARGS]}),
        ]:
            self.assertEqual(json.loads(self.ok("clients", "config", app, "--json")), {section: {"drawbridge": entry}})
        self.assertEqual(
            tomllib.loads(self.ok("clients", "config", "codex")), {"mcp_servers": {"drawbridge": standard}}
        )

    def test_an_edit_only_adds_and_is_undone_byte_for_byte(self):
        for app, sample in SAMPLES.items():
            for saving, save in SAVINGS.items():
                with self.subTest(app=app, saving=saving):
                    before = save(sample)
                    path = self.put(app, before)
                    change = json.loads(self.ok("clients", "install", app, "--json"))
                    after = path.read_bytes().decode()
                    self.assertEqual(self.found(app)["entry"]["program"], DRAWBRIDGE)
                    letters = iter(after)
                    self.assertTrue(all(letter in letters for letter in before), after)
                    if "\r" in before:
                        self.assertNotRegex(after, r"[^\r]\n")
                    self.assertEqual((self.folder / change["backup"]).read_bytes().decode(), before)
                    self.ok("clients", "uninstall", app)
                    self.assertEqual(path.read_bytes().decode(), before)

    def test_what_was_changed_since_survives_uninstalling(self):
        for app, sample in SAMPLES.items():
            with self.subTest(app):
                path = self.put(app, sample)
                self.ok("clients", "install", app)
                path.write_text(path.read_text().replace("notes", "diary"))
                self.ok("clients", "uninstall", app)
                self.assertEqual("".join(path.read_text().split()), "".join(sample.replace("notes", "diary").split()))

    def test_an_empty_file_or_list_is_filled(self):
        for app, text in [
            ("cursor", ""),
            ("cursor", '{"mcpServers": null}'),
            ("zed", "// nothing yet\n"),
            ("codex", "mcp_servers = {}\n"),
            ("codex", "# nothing yet\n"),
            ("goose", "extensions: {}  # none\nmodel: x\n"),
            ("goose", "extensions:\n"),
            ("goose", "# nothing yet\n"),
        ]:
            with self.subTest(app=app, text=text):
                path = self.put(app, text)
                self.ok("clients", "install", app)
                self.assertEqual(self.found(app)["entry"]["client"], "default")
                self.assertEqual(path.read_text().count("no"), text.count("no") + DRAWBRIDGE.count("no"))

    def test_installing_again_keeps_what_the_user_added(self):
        old = {"command": "/old/drawbridge", "args": ["mcp"], "timeout": 90, "env": {"A": "b"}}
        path = self.put("gemini", json.dumps({"mcpServers": {"drawbridge": old}}))
        self.ok("clients", "install", "gemini")
        self.assertEqual(
            json.loads(path.read_text())["mcpServers"]["drawbridge"], {**old, "command": DRAWBRIDGE, "args": ARGS}
        )
        path = self.put(
            "codex", '# mine\n[mcp_servers.drawbridge]\ncommand = "old"\n[mcp_servers.drawbridge.env]\nA = "b"\n'
        )
        self.ok("clients", "install", "codex")
        entry = tomllib.loads(path.read_text())["mcp_servers"]["drawbridge"]
        self.assertEqual(entry, {"command": DRAWBRIDGE, "args": ARGS, "env": {"A": "b"}})
        self.assertTrue(path.read_text().startswith("# mine\n"))

    def test_an_odd_path_stays_text(self):
        home = self.folder / "a \"b\": #c \\ 'é'\n{d}"
        for app in SAMPLES:
            self.ok("clients", "install", app, "--home", home)
            self.assertEqual(self.found(app)["entry"]["home"], str(home))

    def test_a_file_that_cannot_be_edited_safely_is_left_alone(self):
        for app, content, reason in [
            ("cursor", '{\n"token": "planted"\n"b": 1}', "not valid JSON at line [23]"),
            ("cursor", "[]", "does not hold named settings"),
            ("cursor", '{"mcpServers": ["planted"]}', "mcpServers does not hold"),
            ("cursor", '{"mcpServers": {}, "mcpServers": {"a": {}}}', "by hand"),
            ("cursor", "{}".encode("utf-16"), "UTF-8"),
            ("codex", "a = 1\ntoken = planted\n", "not valid TOML at line 2"),
            ("hermes", "a: 1\nb: [planted\n", "not valid YAML at line"),
            ("hermes", "mcp_servers: {notes: {command: planted}}\n", "by hand"),
        ]:
            with self.subTest(content):
                path = self.put(app, content)
                before = path.read_bytes()
                result = self.refused(1, f"left alone.*{reason}", "clients", "install", app)
                self.assertNotIn("planted", result.stderr)
                self.assertEqual((path.read_bytes(), list(path.parent.iterdir())), (before, [path]))
        self.refused(2, "clients config generic", "clients", "install", "generic")

    def test_a_link_stays_a_link_and_the_mode_stays(self):
        path = self.put("cursor", "{}")
        target = path.rename(self.folder / "dotfile")
        path.symlink_to(target)
        target.chmod(0o440)
        self.refused(1, "read-only", "clients", "install", "cursor")
        target.chmod(0o640)
        change = json.loads(self.ok("clients", "install", "cursor", "--json"))
        self.assertTrue(path.is_symlink() and "drawbridge" in target.read_text())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)
        self.assertEqual((self.folder / change["backup"]).stat().st_mode & 0o777, 0o600)

    def test_the_file_that_the_client_really_reads_is_chosen(self):
        (self.folder / ".codeium/windsurf").mkdir(parents=True)
        commented = self.put("opencode", "{}").rename(self.folder / ".config/opencode/opencode.jsonc")
        self.env["CODEX_HOME"] = str(self.folder / "moved")
        self.assertEqual(self.found("windsurf")["file"], f"{self.folder}/.codeium/windsurf/mcp_config.json")
        self.assertEqual(self.found("opencode")["file"], str(commented))
        self.assertEqual(self.found("codex")["file"], f"{self.folder}/moved/config.toml")

    def test_the_installed_entry_reaches_mail_with_only_a_home_folder(self):
        self.init(self.simulate())
        self.owner("sync", "--wait")
        self.serve()
        self.ok("clients", "install", "cursor")
        entry = json.loads((self.folder / FILES["cursor"]).read_text())["mcpServers"]["drawbridge"]
        launcher = self.start(entry["command"], *entry["args"], stdin=subprocess.PIPE, env={"HOME": str(self.folder)})
        self.assertIn("Lunch on Friday", list_inbox(launcher))
