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
    "emptied": lambda path: cut(path, 0),
    "missing": lambda path: path.unlink(),
}


class Damage(Case):
    @classmethod
    def setUpClass(cls):
        """One Bridge and one synced folder, of which each test damages a copy."""
        origin = cls()
        cls.addClassCleanup(origin.doCleanups)
        Case.setUp(origin)
        cls.bridge, cls.backup, cls.key = origin.simulate(), origin.home, origin.folder / "key"
        origin.init(cls.bridge)
        origin.ok("sync", "--wait")
        cls.found = origin.search()["messages"]

    def setUp(self):
        super().setUp()
        write_secret(self.key, KEY)
        self.restore()
        (self.mirror,), self.journal = self.home.glob("mirror-*.db"), self.home / "journal.db"

    def restore(self):
        shutil.rmtree(self.home, ignore_errors=True)
        shutil.copytree(self.backup, self.home, ignore=shutil.ignore_patterns("*.sock"))

    def search(self):
        def current():
            answer = self.call("messages_search", query="harbour")
            return not {"syncing", "stale"} & {*answer, answer.get("error")} and answer

        return until(current)

    def assert_whole(self):
        self.assertEqual(self.search().get("messages"), self.found)

    def assert_closed(self, advice):
        before = self.stored()
        self.assertRegex(self.call("messages_trash", ids=[self.found[0]["id"]])["message"], advice)
        self.assertTrue(self.stored() == before)

    def start_over(self):
        self.refused(1, "move the.* folder aside", "init", "--yes", *self.flags(self.bridge), *PROOF)
        self.home.rename(self.folder / "aside")
        self.init(self.bridge)
        self.assert_whole()

    def test_a_damaged_mirror_is_built_again_with_the_same_ids(self):
        for name, damage in DAMAGES.items():
            with self.subTest(name):
                damage(self.mirror)
                self.assert_whole()

    def test_a_damaged_page_of_a_mirror_gives_no_wrong_answer_and_fails_one_call_at_most(self):
        refusals = []
        for page in range(1, pages(self.mirror), 4):
            with self.subTest(page):
                self.restore()
                scribble(self.mirror, page)
                if "error" in (answer := self.search()):
                    refusals.append(answer["message"])
                    answer = self.search()
                self.assertEqual(answer.get("messages"), self.found, answer)
        self.assertRegex("".join(set(refusals)), "^[^;]*built again from Bridge; try again in a moment.$")

    def test_a_running_host_builds_a_mirror_again_unasked(self):
        self.serve()
        for damage in (lambda path: scribble(path, *range(1, pages(path))), DAMAGES["missing"]):
            # A mirror that has just been opened has read none of its text.
            self.ok("lock")
            self.owner("unlock")
            self.ok("sync", "--wait")
            salt = self.mirror.read_bytes()[:16]
            damage(self.mirror)
            self.assertIn("built again", self.search()["message"])
            until(lambda salt=salt: self.stored().get(self.mirror.name, salt)[:16] != salt)
            self.assert_whole()

    def test_a_damaged_journal_is_kept_and_a_backup_or_a_new_start_works(self):
        damages = {
            **DAMAGES,
            "a page in the middle": lambda path: scribble(path, pages(path) // 2),
            "the last page": lambda path: scribble(path, pages(path) - 1),
        }
        for name, damage in damages.items():
            with self.subTest(name):
                self.restore()
                damage(self.journal)
                self.assert_closed("journal.*backup of the whole data folder, or move the folder aside")
        self.restore()
        self.assert_whole()
        scribble(self.journal, 0)
        self.start_over()

    def test_a_running_host_stops_at_damage_to_its_journal(self):
        for damage in (lambda path: scribble(path, *range(pages(path))), DAMAGES["emptied"], DAMAGES["missing"]):
            self.restore()
            host = self.serve()
            damage(self.journal)
            until(lambda: "journal is damaged" in self.attempt("activity", "--verify", *PROOF).stderr)
            self.assertIn("journal is damaged", self.call("messages_trash", ids=[self.found[0]["id"]])["message"])
            host.terminate()
            host.wait()
        self.restore()
        self.assert_whole()

    def test_a_wrong_key_leaves_even_a_crashed_host_s_files_as_they_are(self):
        host = self.serve()
        self.owner("clients", "add", "second")
        host.kill()
        host.wait()
        self.assertIn("journal.db-wal", self.stored())
        write_secret(self.key, "00" * 32)
        self.assert_closed("put back the key")
        write_secret(self.key, KEY)
        self.assertIn("second", self.ok("clients", "list"))
        self.assert_whole()

    def test_a_key_that_changes_under_a_running_host_opens_no_mirror(self):
        self.serve()
        self.ok("lock")
        salt = self.mirror.read_bytes()[:16]
        write_secret(self.key, "00" * 32)
        self.owner("unlock")
        self.assertIn("put the old one back", self.search()["message"])
        self.assertEqual(self.mirror.read_bytes()[:16], salt)
        write_secret(self.key, KEY)
        self.assert_whole()

    def test_a_lost_key_says_how_to_start_over(self):
        (self.home / "key.json").unlink()
        self.assert_closed("key.json cannot be read.*move the folder aside")
        self.restore()
        self.key.write_text("")
        self.assert_closed("lost for good.*move the data folder aside")
        self.start_over()
