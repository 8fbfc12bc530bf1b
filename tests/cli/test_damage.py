"""Damaged files: a mirror is built again, and a journal or key stops everything until the advice is followed."""

import shutil

from support import KEY, PROOF, Case, until, write_secret

PAGE = 4096


def scribble(path, *pages):
    with path.open("r+b") as file:
        for page in pages:
            file.seek(page * PAGE + 100)
            file.write(b"damage")


def pages(path):
    return path.stat().st_size // PAGE


def cut(path, length):
    with path.open("r+b") as file:
        file.truncate(length)


DAMAGES = {
    "the header": lambda path: scribble(path, 0),
    "cut in half": lambda path: cut(path, pages(path) // 2 * PAGE),
    "cut within the first page": lambda path: cut(path, 100),
    "emptied": lambda path: cut(path, 0),
    "missing": lambda path: path.unlink(),
}


class Damage(Case):
    def setUp(self):
        super().setUp()
        self.bridge = self.simulate()
        self.again = self.flags(self.bridge)
        self.init(self.bridge)
        self.owner("sync", "--wait")
        self.found = self.search()["messages"]
        (self.mirror,), self.journal = self.home.glob("mirror-*.db"), self.home / "journal.db"
        self.backup = self.copy(self.home, self.folder / "backup")

    @staticmethod
    def copy(source, target):
        shutil.rmtree(target, ignore_errors=True)
        return shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.sock"))

    def search(self):
        return self.call("messages_search", query="harbour")

    def assert_whole(self):
        self.assertEqual(self.search().get("messages"), self.found)

    def assert_closed(self, advice):
        before = self.stored()
        self.assertRegex(self.call("messages_trash", ids=[self.found[0]["id"]])["message"], advice)
        self.refused(1, advice, "init", "--yes", *self.again, *PROOF)
        self.assertTrue(self.stored() == before)

    def start_over(self):
        self.home.rename(self.folder / "aside")
        self.init(self.bridge)
        self.assertEqual(self.subjects(), ["Lunch on Friday"])

    def test_a_damaged_mirror_is_built_again_with_the_same_ids(self):
        for name, damage in DAMAGES.items():
            with self.subTest(name):
                damage(self.mirror)
                self.assert_whole()

    def test_no_damaged_page_of_a_mirror_gives_a_wrong_answer_or_fails_twice(self):
        refusals = []
        for page in range(1, pages(self.mirror)):
            with self.subTest(page):
                self.copy(self.backup, self.home)
                scribble(self.mirror, page)
                if "error" in (answer := self.search()):
                    refusals.append(answer["message"])
                    answer = self.search()
                self.assertEqual(answer.get("messages"), self.found, answer)
        self.assertRegex("".join(set(refusals)), "^[^;]*built again from Bridge; try again in a moment.$")

    def test_a_running_host_builds_a_mirror_again_unasked(self):
        self.serve()
        self.owner("sync", "--wait")
        salt = self.mirror.read_bytes()[:16]
        scribble(self.mirror, *range(1, pages(self.mirror)))
        self.assertIn("built again", self.search()["message"])
        until(lambda: self.stored().get(self.mirror.name, salt)[:16] != salt)
        self.assert_whole()

    def test_a_damaged_journal_is_kept_and_a_backup_or_a_new_start_works(self):
        damages = {
            **DAMAGES,
            "a page in the middle": lambda path: scribble(path, pages(path) // 2),
            "the last page": lambda path: scribble(path, pages(path) - 1),
        }
        for name, damage in damages.items():
            with self.subTest(name):
                self.copy(self.backup, self.home)
                damage(self.journal)
                self.assert_closed("journal.*backup of the whole data folder, or move the folder aside")
        self.copy(self.backup, self.home)
        self.assert_whole()
        scribble(self.journal, 0)
        self.start_over()

    def test_a_running_host_stops_at_damage_to_its_journal(self):
        # More rows than SQLite keeps in memory, so that some have to be read again.
        host = self.serve()
        self.owner("policy", "constraints", "set", "--approval-wait-seconds", 0)
        self.call("mail_send", to=["ann@example.com"], subject="Long", body="word " * 20_000)
        host.terminate()
        host.wait()
        self.serve()
        scribble(self.journal, *range(pages(self.journal)))
        self.assertIn("journal is damaged", self.attempt("approvals", "list", *PROOF).stderr)
        self.assert_closed("journal is damaged")

    def test_a_wrong_key_leaves_even_a_crashed_host_s_files_as_they_are(self):
        host = self.serve()
        self.owner("clients", "add", "second")
        host.kill()
        host.wait()
        self.assertIn("journal.db-wal", self.stored())
        write_secret(self.folder / "key", "00" * 32)
        self.assert_closed("put back the key")
        write_secret(self.folder / "key", KEY)
        self.assertIn("second", self.ok("clients", "list"))
        self.assert_whole()

    def test_a_key_that_changes_under_a_running_host_opens_no_mirror(self):
        self.serve()
        self.ok("lock")
        mirror = self.mirror.read_bytes()
        write_secret(self.folder / "key", "00" * 32)
        self.owner("unlock")
        self.assertIn("put the old one back", self.search()["message"])
        self.assertTrue(self.mirror.read_bytes() == mirror)
        write_secret(self.folder / "key", KEY)
        self.assert_whole()

    def test_a_lost_key_says_how_to_start_over(self):
        (self.home / "key.json").unlink()
        self.assert_closed("key.json cannot be read.*move the folder aside")
        self.copy(self.backup, self.home)
        (self.folder / "key").write_text("")
        self.assert_closed("lost for good.*move the data folder aside")
        self.start_over()
