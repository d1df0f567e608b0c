"""`python -m benchmarks [NAME…]` runs the named benchmarks, or all, and prints Markdown tables."""

import sys
from importlib import import_module

NAMES = ("core", "files", "exports", "notebook", "playback", "response", "load")

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark “{name}”. There are: {', '.join(NAMES)}.")
    print(f"\n## {name}\n\n| what | figure | target | detail |\n|---|---|---|---|")
    for result in import_module(f"benchmarks.{name}").measure():
        print(result, flush=True)
