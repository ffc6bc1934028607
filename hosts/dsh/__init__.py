"""The DeepSeek Harness host: a JavaScript bundle, and the Python child that it talks to."""

from typing import Any

from knowledge_work.plugins import hookimpl, lazy


@hookimpl
def kw_commands() -> dict[str, Any]:
    return {"dsh": lazy(f"{__name__}.command", "dsh")}
