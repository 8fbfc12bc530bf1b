"""The manual's examples, taken out of its pages and run, and its links."""

import re
import shlex
import unittest

from support import DRAWBRIDGE, PATIENCE, PROOF, ROOT, Case, until

FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def blocks(name, language):
    found = [text for tag, text in FENCED.findall(page(name)) if tag == language]
    assert found, f"{name}.md has no {language} example"
    return found


def commands(name):
    """Each command's arguments, as a shell would split them."""
    for line in "".join(blocks(name, "sh")).splitlines():
        program, *args = shlex.split(line, comments=True)
        assert program == "drawbridge", line
        yield args


def queries(heading):
    """What is written as code in the first column of each table that has this heading."""
    rows = "".join(re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", page("queries"), re.MULTILINE))
    found = [query for row in rows.splitlines() for query in re.findall("`(.+?)`", row.split("|")[1])]
    assert found, f"queries.md has no table under {heading}"
    return found


class Examples(Case):
    def setUp(self):
        super().setUp()
        self.program = ["env", "--chdir", self.folder, DRAWBRIDGE]

    def test_getting_started_from_top_to_bottom(self):
        waiting = []
        for args in commands("getting-started"):
            if args == ["init"]:
                # The wizard would try Bridge's usual ports. test_init.py answers its questions.
                self.init(self.simulate())
            elif args[0] == "serve":
                self.serve(*args[1:])
            elif args[-1] == "&":
                waiting.append(self.start(*self.program, *args[:-1]))
                request = until(lambda: self.owner("approvals", "list", "--home", "demo"))[0]["id"]
            else:
                self.ok(*(request if arg == "ID" else arg for arg in args), *PROOF)
        (send,) = waiting
        self.assertIn('"status":"done"', send.communicate(timeout=PATIENCE)[0])

    def demo(self):
        self.program += ["--home", "demo"]
        self.serve("--demo")
        self.ok("clients", "add", "default")

    def test_each_query_finds_mail_in_the_demo_and_each_mistake_is_refused(self):
        self.demo()
        for query in queries("Example"):
            with self.subTest(query):
                found = self.call("messages_search", query=query, limit=1)
                self.assertTrue(found.get("messages"), found)
        for query in queries("Mistake"):
            with self.subTest(query):
                self.assertIn(self.call("messages_search", query=query).get("error"), ("invalid_query", "not_found"))

    def test_the_commands_and_policy_files_of_the_reference_pages(self):
        self.demo()
        for name in ("agents", "queries", "changes", "policy", "storage"):
            for args in commands(name):
                with self.subTest(args):
                    self.ok(*args)
                    # A hidden mailbox that does not exist would stop all mail.
                    self.assertTrue(self.subjects())
        for example in blocks("policy", "toml"):
            (self.folder / "example.toml").write_text(example)
            self.ok("policy", "validate", "example.toml")


def prose(path):
    return FENCED.sub("", path.read_text())


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_every_relative_link_and_anchor_resolves(self):
        patterns = ("*.md", "docs/*.md", ".github/*.md", "tests/*/README.md")
        for source in (path for pattern in patterns for path in ROOT.glob(pattern)):
            for link in re.findall(r'(?:\]\(|src="|srcset=")(?!\w+:)([^)"]+)', prose(source)):
                with self.subTest(f"{source.relative_to(ROOT)}: {link}"):
                    file, _, anchor = link.partition("#")
                    target = source.parent / file if file else source
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        for path in (ROOT / "docs").glob("*.md"):
            self.assertIn(f"(docs/{path.name})", (ROOT / "README.md").read_text())
