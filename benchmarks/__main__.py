"""Run the benchmarks one after another. Each is also a module with options of its own."""

import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

PLAIN = ("engine", "environment", "window", "features", "clicks", "hedging", "agents")
WITH_TASKS = (("ipc_search",), ("learned_search", "--every", "3", "--seconds", "2"))
WITH_MODELS = ("genplan", "latplan")


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--ipc", type=Path, metavar="DIR", help="the IPC 2023 learning track's domains"
    )
    parser.add_argument(
        "--models", type=Path, metavar="DIR", help="where to train the neural planners"
    )
    options = parser.parse_args()
    runs = [[name] for name in PLAIN]
    runs += [[*words, str(options.ipc)] for words in WITH_TASKS if options.ipc]
    runs += [[name, str(options.models)] for name in WITH_MODELS if options.models]
    failed = False
    for name, *arguments in runs:
        print(f"\n## {name}\n", flush=True)
        failed |= bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *arguments]))
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
