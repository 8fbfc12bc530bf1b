#!/usr/bin/env python3
"""Run Drawbridge beside its peers, on the simulator and on Dovecot, and judge it against its targets.

    compare.py WORK [--drawbridge target/release/drawbridge]

Prints Markdown, and writes the full results to WORK/results.json. Corpora are kept in WORK for the next run.
Peers are looked for on PATH. Fails if Drawbridge gives a wrong answer, but not if it misses a target.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import bare
import corpus
import large
import targets
from account import Account, Store
from host import add_program_arguments
from mail_servers import corpus_in, on_dovecot, on_simulator
from mcp_client import Json
from measure import add_limit_arguments, limits_from, measure
from report import Results, failure, save, table
from workload import bulk_size

HERE = Path(__file__).resolve().parent
PEERS = {
    "codefuturist-email-mcp": ["email-mcp", "stdio"],
    "mcp-proton-email": ["mcp-proton-email"],
    "mail-imap-mcp-rs": ["mail-imap-mcp-rs"],
    "mcp-server-notmuch": ["mcp-server-notmuch"],
}
RECORDED = {"simulator": "bridge-10k.json", "dovecot": "dovecot-10k.json"}


def serving(mail_server: str, mail: Path, drawbridge: str) -> AbstractContextManager[tuple[Account, int]]:
    return on_simulator(mail, drawbridge) if mail_server == "simulator" else on_dovecot(mail)


def peers_on(mail_server: str, store: Store, pid: int, args: argparse.Namespace) -> dict[str, Results]:
    """Recorded figures stand in for a peer that is absent or cannot connect, if they are of as many messages."""
    recorded = json.loads((HERE / "recorded" / RECORDED[mail_server]).read_text(encoding="utf-8"))
    peers = {}
    for name in args.peers:
        results = {"spawn": failure("unsupported", "not on PATH")}
        if program := shutil.which(PEERS[name][0]):
            results = measure(name, [os.path.abspath(program), *PEERS[name][1:]], store, limits_from(args), [pid])
        if results["spawn"]["status"] == "unsupported" and recorded["messages"] == len(store.messages):
            peers[f"{name} (recorded)"] = recorded["servers"][name]
        else:
            peers[name] = results
    return peers


def beside_peers(mail_server: str, args: argparse.Namespace) -> dict[str, Results]:
    mail = corpus_in(args.work, args.count, seed=1)
    with serving(mail_server, mail, args.drawbridge) as (account, pid):
        store = Store(account, mail)
        store.prepare()
        floor = bare.measure(store)
        ours = measure("drawbridge", [args.drawbridge], store, limits_from(args), [pid])
        peers = peers_on(mail_server, store, pid, args)
    servers = {"drawbridge": ours, **peers, "bare IMAP": floor}
    print(f"## {args.count:,} messages on {mail_server}, {bulk_size(store)} in a bulk change", end="\n\n")
    print(table(servers), targets.verdicts(targets.BESIDE_PEERS, ours, peers, floor), sep="\n\n", end="\n\n")
    return servers


def alone(mail_server: str, args: argparse.Namespace) -> dict[str, Results]:
    mail = corpus_in(args.work, args.large_count, seed=2)
    with serving(mail_server, mail, args.drawbridge) as (account, pid):
        work = partial(large.work, args.idle)
        ours = measure("drawbridge", [args.drawbridge], Store(account, mail), limits_from(args), [pid], work)
    print(f"## {args.large_count:,} messages on {mail_server}, Drawbridge alone", end="\n\n")
    print(table({"drawbridge": ours}), targets.verdicts(targets.LARGE, ours, {}, {}), sep="\n\n", end="\n\n")
    return {"drawbridge": ours}


PARTS = {"peers": beside_peers, "large": alone}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_program_arguments(parser)
    parser.add_argument("--on", nargs="+", choices=list(RECORDED), default=list(RECORDED), help="mail servers")
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS), help="none, to run only ours")
    parser.add_argument("--count", type=int, default=10_000, help="messages beside the peers")
    parser.add_argument("--large-count", type=int, default=100_000, help="messages in the large part")
    parser.add_argument("--idle", type=float, default=120, help="seconds to wait, and then to meter idle CPU")
    add_limit_arguments(parser)
    args = parser.parse_args()
    if min(args.count, args.large_count) < corpus.SMALLEST:
        parser.error(f"a corpus needs at least {corpus.SMALLEST} messages")
    return args


def main() -> None:
    args = arguments()
    report: Json = {"cores": os.cpu_count(), "messages": {"peers": args.count, "large": args.large_count}, "runs": {}}
    for part in args.parts:
        for mail_server in args.on:
            report["runs"][f"{part} on {mail_server}"] = PARTS[part](mail_server, args)
            save(args.work / "results.json", report)
            sys.stdout.flush()
    ours = [result for servers in report["runs"].values() for result in servers["drawbridge"].values()]
    if any(result["status"] not in ("ok", "unsupported") for result in ours):
        sys.exit("Drawbridge failed a check; see the notes under the tables.")


if __name__ == "__main__":
    main()
