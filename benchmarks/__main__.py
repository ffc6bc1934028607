"""Runs the benchmarks and prints Markdown: `python -m benchmarks [workloads] [profile] [quotes] [alarms]`."""

import platform
import sys
from importlib import import_module

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
for name in sys.argv[1:] or ["workloads", "profile", "quotes", "alarms"]:
    import_module(f"benchmarks.{name}").main()
