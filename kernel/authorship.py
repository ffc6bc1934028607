"""Whose words a tool result holds: a third party's, another model's, our own, or the agent's."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from knowledge_work.kernel.commands import TOOLS
from knowledge_work.kernel.ports import Document, Receipt
from knowledge_work.kernel.records import Voice
from knowledge_work.kernel.text import UNSPACED

PATH_KEYS = ("file_path", "path", "filePath", "filename", "file")
URL_KEYS = ("url", "uri")
COMMAND_KEYS = ("command", "cmd")
_NOT_CONTENT = frozenset([*PATH_KEYS, *URL_KEYS, "description", "cwd", "workdir", "old_string", "old_str"])

_MODEL_TOOL = re.compile(r"(?i)sub_?agent|^(?:task|agent|delegate|workflow|\w+_agents?|send_message)$")
_WRITING_TOOL = re.compile(r"(?i)write|edit|create|patch|replace|append|save")
_BOOKKEEPING_TOOL = re.compile(
    r"(?i)^(?:todo_?write|write|edit|multi_?edit|write_file|edit_file|present|skill)$"
)
_OWN_REPORT = re.compile(r"Knowledge Work · kw-[0-9a-f-]+ · |## 來源與原文依據")
_OWN_CALL = re.compile(rf"\b(?:{'|'.join(TOOLS)})\s*\(|\bkw\s(?:.*\s)?(?:call|report|show|apply)\b")
_READING_PROGRAMS = frozenset(["cat", "cd", "egrep", "fgrep", "grep", "head", "ls", "nl", "rg", "tail", "wc"])
_WRITES_FILE = re.compile(
    r"(?<![2&])>(?!&| ?/dev/null)|\b(?:tee|cp|mv|ln)\b|\bsed\b.* -i|open\(|[wW]rite|-Content"
)
_WORD = re.compile(f"[{UNSPACED}]|[^\\W{UNSPACED}]+")
_RUN = 3


def is_own_tool(name: str) -> bool:
    """Also under a client's prefix, as in `mcp__kw__knowledge_read`."""
    return re.split(r"__|[./:]", name)[-1] in TOOLS


def is_bookkeeping(name: str) -> bool:
    return _BOOKKEEPING_TOOL.match(name) is not None


def voice_of(receipt: Receipt, document: Document) -> Voice:
    calls_us = any(_OWN_CALL.search(str(receipt.arguments.get(key, ""))) for key in (*COMMAND_KEYS, "code"))
    has_marker = "Knowledge Work · " in document.text or "## 來源" in document.text
    if calls_us or (has_marker and _OWN_REPORT.search(document.text)):
        return "own_report"
    return "model" if _MODEL_TOOL.search(receipt.tool) else ""


def authored_spans(
    receipt: Receipt, document: Document, earlier: Sequence[Receipt]
) -> tuple[tuple[int, int], ...]:
    """The spans of a result that repeat what the agent wrote, in this call or into a file that it reads."""
    written = [] if _only_reads(receipt) else list(_strings(receipt.arguments))
    if "job_id" in receipt.arguments:  # the output of a command that an earlier call left running
        written += [_command(call) for call in earlier if not _only_reads(call)]
    names = _file_names(receipt) | {_base_name(mark.file) for mark in document.marks if mark.file}
    for call in reversed(earlier) if names else ():
        if call.is_error or not _writes(call):
            continue
        if not names.isdisjoint(theirs := _file_names(call)):
            written += _strings(call.arguments)
            # What was copied into the file counts as written there.
            names |= theirs
    return _repeats(document.text, " ".join(written)) if written else ()


def is_authored(text: str, spans: Sequence[tuple[int, int]], quote: str) -> bool:
    """Whether nearly all of a quote lies in the spans that the agent wrote."""
    if not spans:
        return False
    words = _words(quote)
    written = _words(" ".join(text[start:end] for start, end in spans))
    size = min(_RUN, len(words))
    runs = _runs(written, size)
    covered = {
        at + step for at, run in enumerate(_in_runs(words, size)) if run in runs for step in range(size)
    }
    return len(covered) >= 0.8 * len(words) > 0


def _command(receipt: Receipt) -> str:
    return " ".join(_strings([receipt.arguments.get(key) for key in (*COMMAND_KEYS, "code")]))


def _only_reads(receipt: Receipt) -> bool:
    """A search of files prints only what they hold, whatever the pattern says."""
    if receipt.tool.lower() in ("grep", "glob"):
        return True
    unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"", "''", command := _command(receipt))
    programs = {part.split()[0] for part in re.split(r"[|;&\n]+", unquoted) if part.strip()}
    return (
        bool(command)
        and programs <= _READING_PROGRAMS
        and not re.search(r"<[<(]|\$\(|`|\brg\b.* (?:-r|--replace)\b", unquoted)
    )


def _writes(receipt: Receipt) -> bool:
    return bool(_WRITING_TOOL.search(receipt.tool) or _WRITES_FILE.search(_command(receipt)))


def _file_names(receipt: Receipt) -> set[str]:
    paths = list(_strings([receipt.arguments.get(key) for key in PATH_KEYS]))
    command = _command(receipt)
    paths += re.findall(r"[\w./\\-]*\w\.[A-Za-z]\w{0,7}\b", command[:100_000])
    paths += re.findall(r"(?:>|\b(?:cat|tee|head|tail)\s)\s*[\"']?([\w./\\][\w./\\-]*)", command)
    return {_base_name(path) for path in paths} - {"", "null"}


def _base_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for key, item in value.items() if key not in _NOT_CONTENT])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _in_runs(words: list[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[step:] for step in range(size)), strict=False)


def _runs(words: list[str], size: int) -> set[tuple[str, ...]]:
    return set(_in_runs(words, size))


def _repeats(text: str, written: str) -> tuple[tuple[int, int], ...]:
    written_words = _words(written) + _words(re.sub(r"\\[nt]", " ", written))
    vocabulary, runs = set(written_words), _runs(written_words, _RUN)
    spans: list[tuple[int, int]] = []

    def add(start: int, end: int) -> None:
        if spans and (start <= spans[-1][1] or not _WORD.search(text, spans[-1][1], start)):
            start = spans.pop()[0]
        spans.append((start, end))

    for line in re.finditer(r"[^\n\x1e]+", text):
        words = _words(line[0])
        # A line made only of the agent's words counts in any order, as from `printf`.
        if words and vocabulary.issuperset(words):
            add(*line.span())
        elif not runs.isdisjoint(_in_runs(words, _RUN)):
            places = list(_WORD.finditer(text, *line.span()))
            for at, run in enumerate(_in_runs([place[0].lower() for place in places], _RUN)):
                if run in runs:
                    add(places[at].start(), places[at + _RUN - 1].end())
    return tuple(spans)
