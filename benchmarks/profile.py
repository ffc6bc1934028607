"""Where the time of workload M goes. The profiler inflates Python's share against the commit's."""

import cProfile
import pstats
import tempfile
from pathlib import Path

import knowledge_work
from benchmarks.common import table
from benchmarks.workloads import calls

# Each part is the cumulative time of these (file, function) pairs.
PARTS = {
    "Transactions and commits": [("store.py", "_transaction"), ("tables.py", "append")],
    "Review and delivery": [("deliver.py", "review_case"), ("deliver.py", "deliver")],
    "A claim's findings and result": [("claim.py", "_answer")],
    "Finding quotes, with sentence and line": [("claim.py", "_checked")],
    "Receipts: hashing, provenance, authorship": [("capture.py", "_observe"), ("session.py", "_record")],
    "Encoding, hashing and applying events": [("given.py", "record")],
    "Checking arguments": [("decide.py", "command_for")],
}


def main() -> None:
    work, profiler = list(calls(1)), cProfile.Profile()
    with (
        tempfile.TemporaryDirectory() as folder,
        knowledge_work.open(Path(folder) / "work.sqlite") as engine,
        profiler,
    ):
        session = engine.session(folder, "cli")
        for tool, arguments, text in work:
            if text:
                session.record_tool_result(
                    arguments["toolCallId"], "read", {"file_path": arguments["title"]}, text
                )
            session.call(tool, arguments)
    stats = pstats.Stats(profiler)
    times = {(Path(file).name, name): row[3] for (file, _, name), row in stats.stats.items()}
    shares = {part: sum(times[key] for key in keys) / stats.total_tt for part, keys in PARTS.items()}
    rows = [*sorted(shares.items(), key=lambda item: -item[1]), ("The rest", 1 - sum(shares.values()))]
    table(["Part of M", "Share"], ((part, f"{share:.0%}") for part, share in rows))
