"""The built-in parts. They use the hooks that third parties use, and import heavy libraries on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import pluggy

hookimpl = pluggy.HookimplMarker("knowledge_work")


def lazy(module: str, name: str) -> Callable[[], Any]:
    return lambda: getattr(import_module(module), name)
