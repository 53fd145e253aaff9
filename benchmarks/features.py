"""Each command on a small world and one ten times its size, as a process and through the API."""

from pathlib import Path
from tempfile import TemporaryDirectory

import simulator
from benchmarks.measure import MAIN, duration, print_head, print_row, process, timed
from simulator.pddl.plans import plan_text
from simulator.world.generators import generate
from simulator.world.saving import spec_text

WORLDS = {
    "10×10, 10 sites": generate("islands", 10, 10, 10, 31, home=True, max_steps=40),
    "32×32, 100 sites": generate("islands", 32, 32, 100, 31, home=True, max_steps=120),
}
FEATURES = {
    "rank": lambda world, plan: simulator.rank(world),
    "rank --on-fail replan": lambda world, plan: simulator.rank(world, on_fail="replan"),
    "score PLAN --on-fail replan": lambda world, plan: simulator.score(
        world, plan, on_fail="replan"
    ),
    "run": lambda world, plan: simulator.run(world),
    "hedge": lambda world, plan: simulator.hedge(world),
    "infer": lambda world, plan: simulator.infer(world),
    "stress PLAN --obstacles": lambda world, plan: simulator.stress(world, plan, obstacles=True),
    "compare --agents thesis,ff-replan": lambda world, plan: simulator.compare(
        world, ["thesis", "ff-replan"]
    ),
    "record -o GIF": None,
}


def main() -> None:
    print_head(["Command", *(f"{size}: {way}" for size in WORLDS for way in ("process", "API"))])
    with TemporaryDirectory() as scratch:
        files = [
            (Path(scratch, f"{at}.toml"), Path(scratch, f"{at}.plan")) for at in range(len(WORLDS))
        ]
        for spec, (world, plan) in zip(WORLDS.values(), files, strict=True):
            world.write_text(spec_text(spec))
            plan.write_text(plan_text(simulator.rank(world).candidates[0].plan))
        for line, call in FEATURES.items():
            cells = []
            for world, plan in files:
                names = {"PLAN": plan, "GIF": world.with_suffix(".gif")}
                command, *rest = (names.get(word, word) for word in line.split())
                seconds, megabytes = process(MAIN, command, world, *rest)
                cells.append(f"{duration(seconds)}, {megabytes:.0f} MB")
                cells.append(duration(timed(call, world, plan)[0]) if call else "")
            print_row(f"`{line}`", *cells)


if __name__ == "__main__":
    main()
