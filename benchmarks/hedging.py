"""How good `hedge` is within its time, and STAGE against random restarts."""

import json
from pathlib import Path
from statistics import geometric_mean, mean, stdev

import simulator
from benchmarks.measure import print_head, print_row, timed
from simulator.world.generators import generate
from simulator.world.grid import grid_world

SEEDS = range(10)
ANSWERS = json.loads((Path(__file__).parent.parent / "tests" / "answers.json").read_text())


def reference_worlds() -> None:
    print_head(["World", "Thesis's choice", "Best fixed plan", "Worst of ten seeds", "Slowest"])
    gains = []
    for name, best in ((n, a["best_fixed"]) for n, a in ANSWERS.items() if "best_fixed" in a):
        runs = [timed(simulator.hedge, name, seed=seed) for seed in SEEDS]
        worst = min(found.success.value for _, found in runs)
        thesis = mean(simulator.rank(name, seed=seed).candidates[0].unseen.value for seed in SEEDS)
        gains.append(worst / thesis)
        slowest = max(seconds for seconds, _ in runs)
        print_row(name, f"{thesis:.1%}", f"{best:.1%}", f"{worst:.1%}", f"{slowest:.1f} s")
    print(f"\nGeometric mean gain over the thesis's choice: {geometric_mean(gains):.1f}×\n")


def open_fields() -> None:
    """32×32, with 60 sites, two planks and 120 steps."""
    failures, slowest = {"thesis's choice": [], "hedged plan": []}, 0.0
    for seed in SEEDS:
        world = grid_world(generate("open field", 32, 32, 60, 100 + seed, max_steps=120))
        ranking, (seconds, found) = simulator.rank(world), timed(simulator.hedge, world, seed=seed)
        failures["thesis's choice"].append(
            ranking.ceiling.value - ranking.candidates[0].unseen.value
        )
        failures["hedged plan"].append(ranking.ceiling.value - found.success.value)
        slowest = max(slowest, seconds)
    shares = ", ".join(f"{name} {mean(values):.1%}" for name, values in failures.items())
    print(f"Avoidable failures on 32×32 fields: {shares}. Slowest search: {slowest:.1f} s.\n")


def restarts() -> None:
    """Pairs share their world, their seed and their 24,000 iterations."""
    pairs = []
    for seed in range(20):
        world = grid_world(
            generate("open field", 10, 10, 14, 200 + seed, home=seed % 2, max_steps=44)
        )
        found = (
            simulator.hedge(world, seed=seed, iterations=24_000, restarts=each)
            for each in ("random", "stage")
        )
        pairs.append([each.success.value for each in found])
    gains = [100 * (stage - plain) for plain, stage in pairs]
    print(
        f"Random restarts {mean(p[0] for p in pairs):.2%}, STAGE {mean(p[1] for p in pairs):.2%}."
    )
    print(
        f"STAGE's gain: {mean(gains):+.2f} ± {2.09 * stdev(gains) / len(gains) ** 0.5:.2f} points."
    )


if __name__ == "__main__":
    reference_worlds()
    open_fields()
    restarts()
