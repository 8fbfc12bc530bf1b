"""Results, and the table that shows them side by side."""

from __future__ import annotations

import json
import math
import statistics
from pathlib import Path

from mcp_client import Json

Results = dict[str, Json]  # of one server, by row

SEARCHES = ("sender", "subject", "body", "base64", "non_ascii", "anywhere")
ROWS = {
    "spawn": "Spawn to tools/list",
    "list": "List newest 50",
    "read": "Read a message",
    "newsletter": "Read an HTML newsletter",
    "sender": "Search by sender",
    "subject": "Search by subject",
    "body": "Search by body word",
    "base64": "... in a base64 body",
    "non_ascii": "... non-ASCII",
    "anywhere": "... in all mailboxes",
    "common": "Search for a common word",
    "two_common": "... for two, among unread mail",
    "prefix": "... for a prefix",
    "frequent_sender": "Filter by a frequent sender",
    "unread_before": "... unread, before a date",
    "attachments": "... with attachments, before a date",
    "not_in": "... outside INBOX, before a date",
    "thread": "Thread (INBOX and Sent)",
    "unread": "Unread counts, all mailboxes",
    "mark": "Mark read, in bulk",
    "move": "Move, in bulk",
    "index": "Build index",
    "index_disk": "Index on disk",
    "memory_idle": "Memory (PSS), idle",
    "memory_after": "Memory (PSS), after the run",
    "memory_client": "... for each further client",
    "host_memory": "Host's memory (PSS), after the run",
    "host_peak": "... at its peak (RSS), with indexing",
    "cpu_idle": "Idle CPU, with the mail server's",
    "cpu_run": "CPU, whole run",
    "cpu_browse": "CPU: list + read + 3 searches",
    "cpu_browse_mail_server": "... spent by the mail server",
    "context_tools": "Context: tools/list",
    "context_list": "Context: 50-message listing",
    "context_newsletter": "Context: HTML newsletter",
    "whole_list": "Listing has whole subjects and addresses",
    "whole_newsletter": "Newsletter keeps its text and links",
    "peek": "Reading leaves mail unread",
}


def timing(seconds: list[float]) -> Json:
    ordered = sorted(value * 1000 for value in seconds)
    p95 = ordered[math.ceil(0.95 * len(ordered)) - 1]
    return {"status": "ok", "value": statistics.median(ordered), "unit": "ms", "p95": p95, "repeats": len(ordered)}


def amount(value: float, unit: str) -> Json:
    return {"status": "ok", "value": value, "unit": unit}


def failure(status: str, detail: object) -> Json:
    return {"status": status, "detail": " ".join(str(detail).split())[:200]}


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f}"


def cell(result: Json) -> str:
    if result["status"] != "ok":
        return str(result["detail"] if result["status"] == "unsupported" else result["status"].upper())
    if "value" not in result:
        return "yes"
    p95 = f" / {figure(result['p95'])}" if "p95" in result else ""
    return f"{figure(result['value'])}{p95} {result['unit']}"


def table(servers: dict[str, Results]) -> str:
    """Times are median / p95. The lowest figure of each row is bold; failures are explained below."""
    lines = ["| | " + " | ".join(servers) + " |", "|---" + "|--:" * len(servers) + "|"]
    notes = []
    for row, title in ROWS.items():
        results = {name: results[row] for name, results in servers.items() if row in results}
        best = min((result["value"] for result in results.values() if "value" in result), default=None)
        cells = dict.fromkeys(servers, "")
        for name, result in results.items():
            cells[name] = f"**{cell(result)}**" if result.get("value", -1) == best else cell(result)
            if result["status"] not in ("ok", "unsupported"):
                notes.append(f"- {name}, {row}: {result['detail']}")
        if results:
            lines.append(f"| {title} | " + " | ".join(cells.values()) + " |")
    return "\n".join([*lines, "", *notes])


def save(path: Path | None, report: Json) -> None:
    if path:
        path.write_text(json.dumps(report, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
