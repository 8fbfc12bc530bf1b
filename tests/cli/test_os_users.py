"""What needs OS users of its own: the isolated service, and polkit.

Each test runs in a private mount namespace with made-up accounts, so the machine is left as it was.
"""

import configparser
import os
import subprocess
import unittest

from support import DRAWBRIDGE, PROOF, ROOT, Case, Terminal, list_inbox, until

PACKAGING = ROOT / "packaging/linux"
PASSWORD = "the login password"


def has_namespaces():
    return os.geteuid() == 0 and subprocess.run(["unshare", "--mount", "true"], check=False).returncode == 0


@unittest.skipUnless(has_namespaces(), "making users needs root and mount namespaces")
class OsUsers(Case):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)
        keeper = self.start("unshare", "--mount", "sh", "-c", "echo; exec cat", stdin=subprocess.PIPE)
        keeper.stdout.readline()
        self.inside = ["nsenter", f"--mount=/proc/{keeper.pid}/ns/mnt"]
        self.bridge = self.simulate()
        os.chmod(self.bridge["certificate"], 0o644)
        self.shell(f"""
            touch {self.folder}/drawbridge && mount --bind {DRAWBRIDGE} {self.folder}/drawbridge
            for folder in /run /var/lib /var/log /usr/share/polkit-1/actions; do mount -t tmpfs -o mode=755 none $folder; done
            mkdir /run/home /run/etc /run/work
            mount -t overlay -o lowerdir=/etc,upperdir=/run/etc,workdir=/run/work none /etc
        """)

    def shell(self, script):
        subprocess.run([*self.inside, "sh", "-ec", script], env=self.env, check=True, stdout=subprocess.DEVNULL)

    def user(self, name, group=None):
        """The start of a command line that runs as this user."""
        identity = [f"--reuid={name}", f"--regid={group or name}", "--init-groups"]
        return [*self.inside, "setpriv", *identity, "env", f"HOME=/run/home/{name}"]

    def set_up_as(self, name, *args):
        flags = self.flags(self.bridge)
        self.shell(f"chown {name} {self.folder}/key {self.folder}/password")
        self.ok("init", "--yes", *flags, *args)

    def test_the_agents_user_reaches_mail_but_neither_policy_secrets_nor_owner_api(self):
        unit = configparser.ConfigParser()
        unit.read(PACKAGING / "drawbridge.service")
        service = unit["Service"]
        owner, group = service["User"], service["Group"]
        _, _, *arguments = service["ExecStart"].split()
        home, door = arguments[1], arguments[3]
        self.shell(f"""
            groupadd {group}; useradd {owner}; useradd -G {group} agent; useradd outsider
            install -d -o {owner} -g {group} -m {service["StateDirectoryMode"]} /var/lib/{service["StateDirectory"]}
            install -d -o {owner} -g {group} -m {service["RuntimeDirectoryMode"]} /run/{service["RuntimeDirectory"]}
        """)
        program = self.folder / "drawbridge"
        self.program = [*self.user(owner, group), program]
        self.set_up_as(owner, "--home", home, *PROOF)
        self.serve(*arguments)
        self.owner("sync", "--wait", "--home", home)

        def inbox(name):
            return list_inbox(self.start(*self.user(name), program, "mcp", "--socket", door, stdin=subprocess.PIPE))

        self.assertIn("Lunch on Friday", inbox("agent"))
        self.assertIn("Permission denied", inbox("outsider"))
        [row] = self.owner("activity", "--tool", "messages_list", "--home", home)
        self.assertEqual(row["caller"]["peer"]["uid"], int(subprocess.check_output([*self.user("agent"), "id", "-u"])))

        self.program = self.user("agent")
        for command in [
            f"cat {home}/policy.toml",
            f"touch {home}/policy.toml",
            f"stat {home}/owner.sock",
            f"cat {self.folder}/key",
            f"cat {self.folder}/password",
            f"rm {door}",
        ]:
            self.refused(1, "Permission denied", *command.split())
        self.refused(1, "not this user's own", program, "policy", "set", "send", "allow", "--home", home, *PROOF)

    def start_polkit(self):
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = "unix:path=/run/dbus/system_bus_socket"
        self.shell(f"mkdir /run/dbus; cp {PACKAGING}/app.drawbridge.policy /usr/share/polkit-1/actions")
        quiet = {"stderr": subprocess.DEVNULL}
        self.start(*self.inside, "dbus-daemon", "--system", "--nofork", "--print-address", **quiet).stdout.readline()
        self.start(*self.inside, "/usr/lib/polkit-1/polkitd", "--no-debug", **quiet)
        ask = [*self.inside, "pkaction", "--action-id", "app.drawbridge.unlock"]
        until(lambda: subprocess.run(ask, env=self.env, capture_output=True, check=False).returncode == 0)

    def test_polkit_asks_each_time_and_a_wrong_password_proves_nothing(self):
        self.shell(f"useradd -m -b /run/home robin; echo 'robin:{PASSWORD}' | chpasswd")
        self.start_polkit()
        self.program = [*self.user("robin"), self.folder / "drawbridge"]
        self.set_up_as("robin")
        host = self.serve()
        self.ok("lock")
        self.refused(3, "no proof of presence", "unlock")

        # The agent closes this pipe once it is registered.
        registered, signal = os.pipe()
        command = ["pkttyagent", "--process", host.pid, "--notify-fd", signal]
        agent = Terminal(self, *self.user("robin"), *command, pass_fds=[signal])
        os.close(signal)
        with open(registered) as pipe:
            pipe.read()
        for password, status, state in [(PASSWORD, 0, "up to date|syncing"), ("wrong", 3, "locked")]:
            self.ok("lock")
            unlock = self.start(*self.program, "unlock", stderr=subprocess.DEVNULL)
            agent.answer("(?s)Drawbridge wants to unlock.*Password: ", password, hidden=True)
            self.assertEqual(unlock.wait(), status)
            self.assertRegex(self.ok("accounts"), state)
