"""Runs the topics named in $ONLY, or all of them, and prints Markdown."""

import importlib
import os
import pkgutil
import subprocess
import sys

from bench import report, topics


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(topics.__path__)]
    chosen = os.environ.get("ONLY", "").replace(",", " ").split() or known
    for name in chosen:
        if name not in known:
            sys.exit(f"No topic '{name}'. There are: {', '.join(known)}")
    print(report.machine())
    for name in chosen:
        try:
            importlib.import_module(f"bench.topics.{name}").run()
        except subprocess.CalledProcessError as failure:
            sys.exit(f"{name}: {failure}")


if __name__ == "__main__":
    main()
