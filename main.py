"""`python main.py ARGS` is `hedgecraft ARGS`."""

from simulator.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
