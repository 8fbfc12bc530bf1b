#!/usr/bin/env python3
"""Measure MCP mail servers side by side against one account that holds a corpus.

    run.py --corpus DIR --imap-port N --smtp-port N --user U --password P \\
           --server 'ADAPTER=COMMAND' [--server ...] [--json FILE]

Prints a Markdown table. An operation with any wrong answer is reported as wrong, never as a time.
"""

from __future__ import annotations

import argparse
import os
import shlex
from pathlib import Path

from account import Store, account_from, add_account_arguments
from measure import add_limit_arguments, limits_from, measure
from report import save, table


def server_argument(text: str) -> tuple[str, list[str]]:
    name, _, command = text.partition("=")
    if not command:
        raise argparse.ArgumentTypeError("expected ADAPTER=COMMAND")
    program, *arguments = shlex.split(command)
    return name, [os.path.abspath(program) if "/" in program else program, *arguments]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_account_arguments(parser)
    parser.add_argument("--server", type=server_argument, action="append", required=True, metavar="ADAPTER=COMMAND")
    add_limit_arguments(parser)
    parser.add_argument("--mail-server-pid", type=int, nargs=1, default=[], help="also report this process's CPU")
    parser.add_argument("--json", type=Path, help="write the full results here")
    args = parser.parse_args()

    store = Store(account_from(args), args.corpus)
    store.prepare()
    limits = limits_from(args)
    servers = {name: measure(name, command, store, limits, args.mail_server_pid) for name, command in args.server}
    save(args.json, {"messages": len(store.messages), "servers": servers})
    print(table(servers))


if __name__ == "__main__":
    main()
