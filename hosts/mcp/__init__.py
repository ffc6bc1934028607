"""The MCP host: the nine tools over stdio."""

from typing import Any

from knowledge_work.plugins import hookimpl, lazy


@hookimpl
def kw_commands() -> dict[str, Any]:
    return {"mcp": lazy(f"{__name__}.command", "mcp")}
