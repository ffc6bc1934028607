"""What a harness's tool call did, told from its name and arguments. Shell commands are read roughly."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from knowledge_work.kernel.commands import TOOLS
from knowledge_work.kernel.patterns import pattern
from knowledge_work.kernel.ports import Receipt

PATH_KEYS = ("file_path", "path", "filePath", "filename", "file")
URL_KEYS = ("url", "uri")
COMMAND_KEYS = ("command", "cmd")
_SCRIPT_KEYS = (*COMMAND_KEYS, "code")
_QUERY_KEYS = ("query", "queries", "q")
_OLD_KEYS = ("old_string", "old_str")
_NOT_SAID = frozenset(
    [*PATH_KEYS, *URL_KEYS, *_SCRIPT_KEYS, *_QUERY_KEYS, *_OLD_KEYS, "description", "cwd", "workdir"]
)
_LONGEST_COMMAND = 200_000

_MODEL_TOOL = pattern(r"(?i)sub_?agent|^(?:task|agent|delegate|workflow|\w+_agents?|send_message)$")
_WRITING_TOOL = pattern(r"(?i)write|edit|create|patch|replace|append|save")
_BOOKKEEPING_TOOL = pattern(r"(?i)(?:todo_?write|write|edit|multi_?edit|write_file|edit_file|present|skill)$")
_RUNS_US = pattern(
    rf"\b(?:{'|'.join(TOOLS)})\(|(?:^|[;&|(/]|\brun) ?kw +(?:--\S+ +(?:\S+ +)?){{0,4}}(?:call|report|show|apply)\b",
    re.MULTILINE,
)
_SEARCH_PATTERN = pattern(r"""\b(?:[ef]?grep|rg)(?: +-\S+(?: +\d+)?){0,9} +(?:'[^']*'|"[^"$`]*"|[\w.]+)""")
_WRITES_FILE = pattern(
    r"(?<![2&])>(?!&| ?/dev/null)|\b(?:tee|cp|mv|ln)\b|\bsed -\w*i|open\(|[wW]rite|-Content"
)
_TOKEN = pattern(r"""'([^'\n]{1,255})'|"([^"\n]{1,255})"|([^\s'"<>|;&(),=]+)""")
_PROGRAMS = frozenset(
    ["cat", "cd", "cp", "echo", "grep", "head", "ls", "mv", "printf", "rg", "sed", "tail", "tee"]
)


def is_own_tool(name: str) -> bool:
    """Also under a client's prefix, as in `mcp__kw__knowledge_read`."""
    return re.split(r"__|[./:]", name)[-1] in TOOLS


def is_bookkeeping(name: str) -> bool:
    return _BOOKKEEPING_TOOL.match(name) is not None


def asks_a_model(receipt: Receipt) -> bool:
    return _MODEL_TOOL.search(receipt.tool) is not None


def command_of(receipt: Receipt) -> str:
    return " ".join(_strings(receipt, _SCRIPT_KEYS))


def runs_us(receipt: Receipt) -> bool:
    command = command_of(receipt)[:_LONGEST_COMMAND]
    return bool(command and _RUNS_US.search(command))


def writes(receipt: Receipt) -> bool:
    has_script = not receipt.arguments.keys().isdisjoint(_SCRIPT_KEYS)
    return _is_file_tool(receipt.tool) or (
        has_script and _WRITES_FILE.search(command_of(receipt)) is not None
    )


@lru_cache(maxsize=256)
def _is_file_tool(name: str) -> bool:
    return _WRITING_TOOL.search(name) is not None and not name.lower().startswith("todo")


def reads_unnamed_files(receipt: Receipt) -> bool:
    is_search = receipt.tool.lower() == "grep"
    return is_search or re.search(r"[ /]\*|\brg |grep +-\w{0,5}[rR]|\bfind ", command_of(receipt)) is not None


def words_in(receipt: Receipt) -> Iterator[str]:
    """The text that the agent supplied and the call could print or store.

    A search prints only what the files hold, whatever its pattern, and a page is its server's.
    """
    arguments = receipt.arguments
    if receipt.tool.lower() in ("grep", "glob") or any(key in arguments for key in URL_KEYS):
        return
    if command := command_of(receipt):
        yield _SEARCH_PATTERN.sub(" ", command)
    replaced = " ".join(_strings(receipt, _OLD_KEYS))
    for text in _flatten([value for key, value in arguments.items() if key not in _NOT_SAID]):
        # An edit often repeats the sentences around the one that it changes.
        parts = re.split(r"(?<=[.!?。\n])", text) if replaced else [text]
        yield "".join(part for part in parts if part.strip() not in replaced)


def queries_in(receipt: Receipt) -> Iterator[str]:
    return _strings(receipt, _QUERY_KEYS)


def paths_in(receipt: Receipt) -> set[str]:
    """The paths that a call names. Of a command, anything that may be one."""
    paths = set(_strings(receipt, PATH_KEYS))
    command, previous = _SEARCH_PATTERN.sub(" grep ", command_of(receipt)[:_LONGEST_COMMAND]), ""
    for found in _TOKEN.finditer(command):
        token = found[1] or found[2] or found[3]
        is_operand = (
            previous in _PROGRAMS - {"echo", "printf"}
            or ">" in command[max(found.start() - 2, 0) : found.start()]
        )
        if not token.startswith("-"):
            if (is_operand and token not in _PROGRAMS) or re.search(r"\w\.[A-Za-z]\w{0,7}\Z", token[-10:]):
                paths.add(token)
            previous = token
    return {path.replace("\\", "/").removeprefix("./") for path in paths} - {"", ".", "/dev/null"}


def share_a_file(ours: set[str], theirs: set[str]) -> bool:
    """A call's folder is not known, so one path may be the end of the other."""
    return any(f"/{a}".endswith(f"/{b}") or f"/{b}".endswith(f"/{a}") for a in ours for b in theirs)


def _strings(receipt: Receipt, keys: tuple[str, ...]) -> Iterator[str]:
    return _flatten([receipt.arguments[key] for key in keys if key in receipt.arguments])


def _flatten(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _flatten([item for key, item in value.items() if key not in (*PATH_KEYS, *_OLD_KEYS)])
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(item)
