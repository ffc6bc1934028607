"""The HTTP host: the nine tools, receipts and the workbench."""

from typing import Any

from knowledge_work.plugins import hookimpl, lazy


@hookimpl
def kw_commands() -> dict[str, Any]:
    return {"serve": lazy(f"{__name__}.command", "serve")}
