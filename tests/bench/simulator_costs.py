#!/usr/bin/env python3
"""Print the CPU time that the simulator spends on commands that touch every message in a corpus's INBOX.

simulator_costs.py CORPUS [--drawbridge target/release/drawbridge]
"""

from __future__ import annotations

import argparse
from pathlib import Path

from account import Store, checked
from mail_servers import on_simulator
from mcp_client import cpu_seconds, pss_megabytes

COMMANDS = [
    "UID SEARCH UNSEEN",
    "UID FETCH 1:* FLAGS",
    "UID FETCH 1:* ENVELOPE",
    "UID FETCH 1:* BODYSTRUCTURE",
    "UID FETCH 1:* BODY.PEEK[HEADER.FIELDS (X-Pm-Internal-Id)]",
    "UID FETCH 1:* BODY.PEEK[]",
    "UID SEARCH FROM nobody",
    "UID SEARCH BODY nothing",
    r"UID STORE 1:* +FLAGS.SILENT (\Seen)",
    "UID MOVE 1:* Trash",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--drawbridge", default="target/release/drawbridge")
    args = parser.parse_args()
    with on_simulator(args.corpus, args.drawbridge) as (account, pid), Store(account, args.corpus).connect() as imap:
        spent = 0.0

        def show(step: str) -> None:
            nonlocal spent
            before, spent = spent, cpu_seconds([pid])
            print(f"| {step} | {spent - before:.2f} s | {pss_megabytes([pid]):.0f} MB |", flush=True)

        print("| | CPU | Memory |\n|---|--:|--:|")
        show("Loading")
        checked(imap.select("INBOX"))
        show("`SELECT`")
        for command in COMMANDS:
            checked(imap.uid(*command.split(" ", 2)[1:]))
            show(f"`{command}`")


if __name__ == "__main__":
    main()
