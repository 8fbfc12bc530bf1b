"""What Drawbridge aims for, judged against the peers and the bare commands of the same run."""

from __future__ import annotations

from dataclasses import dataclass

from report import ROWS, SEARCHES, Results, cell, figure


@dataclass(frozen=True)
class Target:
    """Met by any one of the bounds that it gives. With none, the row's check must hold."""

    times_better: float | None = None  # than the best peer
    times_bare: float | None = None
    at_most: float | None = None  # in the row's unit
    statistic: str = "value"


BESIDE_PEERS = {
    **dict.fromkeys([*SEARCHES, "thread", "list", "unread"], Target(times_better=10)),
    **dict.fromkeys(["read", "newsletter"], Target(times_better=3)),
    "spawn": Target(times_better=2),
    **dict.fromkeys(["mark", "move"], Target(times_better=1, times_bare=1.3)),
    "index": Target(times_better=5, times_bare=1.5),
    "index_disk": Target(times_better=5),
    "memory_after": Target(at_most=30),
    "memory_client": Target(at_most=3),
    "context_tools": Target(at_most=16_000),
    "context_list": Target(at_most=8_000),
    "context_newsletter": Target(at_most=4_000),
    **dict.fromkeys(["whole_list", "whole_newsletter", "peek"], Target()),
}
BROAD = ("common", "two_common", "prefix", "frequent_sender", "unread_before", "attachments", "not_in")
LARGE = {
    **dict.fromkeys(["list", *SEARCHES, *BROAD], Target(at_most=20, statistic="p95")),
    **dict.fromkeys(["host_memory", "host_peak"], Target(at_most=60)),
    "cpu_idle": Target(at_most=1),
}


def bounds(row: str, target: Target, peers: dict[str, Results], bare: Results) -> dict[str, float]:
    """Each figure that would meet the target, under the reason for it. Wrong answers have no figure."""
    found = {}
    values = {name: results[row]["value"] for name, results in peers.items() if "value" in results.get(row, {})}
    if target.times_better and values:
        best = min(values, key=values.__getitem__)
        found[f"{best} ÷ {target.times_better}"] = values[best] / target.times_better
    if target.times_bare and "value" in bare.get(row, {}):
        found[f"bare IMAP × {target.times_bare}"] = bare[row]["value"] * target.times_bare
    if target.at_most:
        found["p95" if target.statistic == "p95" else "fixed"] = target.at_most
    return found


def verdicts(targets: dict[str, Target], ours: Results, peers: dict[str, Results], bare: Results) -> str:
    lines = ["| | Drawbridge | At most | |", "|---|--:|---|---|"]
    for row, target in targets.items():
        result, allowed = ours.get(row), bounds(row, target, peers, bare)
        if result is None:
            verdict = "not measured"
        elif result["status"] != "ok":
            verdict = "**FAILED**"
        elif allowed:
            ratio = result[target.statistic] / max(allowed.values())
            verdict = "met" if ratio <= 1 else f"**missed**, {ratio:.2f}× over"
        else:
            verdict = "met" if target == Target() else "no peer to compare"
        shown = " or ".join(f"{figure(value)} ({reason})" for reason, value in allowed.items())
        lines.append(f"| {ROWS[row]} | {cell(result) if result else ''} | {shown} | {verdict} |")
    return "\n".join(lines)
