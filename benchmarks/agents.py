"""`auto` beside POUCT and DESPOT on large worlds with tight step limits, at equal thinking time.

python -m benchmarks.agents [--episodes N] [--slack 1.5] [--sides 16] [--ppddl FOLDER]

A world's limit is the least within which 95% of its solvable samples can be solved with full sight.
Each peer's setting is chosen on other samples of the same world. `auto` starts afresh in every
episode, so nothing that it works out is shared. Times are CPU times.
"""

import argparse
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from simulator.agents.model import Work, model_of
from simulator.agents.optimal import optimum
from simulator.agents.table import make_agent
from simulator.errors import LimitError
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Estimate
from simulator.execution.simulation import Simulation
from simulator.planning.planner import Budget
from simulator.planning.task import facts_of
from simulator.uncertainty.samples import Samples
from simulator.world.foresight.chart import Chart
from simulator.world.foresight.exact import Search
from simulator.world.foresight.survey import Survey
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world

WORLDS = [("open field", 16, 24), ("maze", 16, 24), ("open field", 32, 60), ("maze", 32, 60)]
MAP_SEED, PROOF_WORK = 2027, 10_000_000
PUBLISHED = {
    "tireworld/p01": 0.23328,
    "tireworld/p05": 1,
    "triangle-tireworld/p01": 1,
    "exploding-blocksworld/p01-n2-N5-s1": 0.9,
}


def shortest_plans(world, samples):
    plans = (
        world.task.guided_search(samples.state(i), Budget(optimal=True)).plan
        for i in range(samples.count)
    )
    return [len(plan) for plan in plans if plan is not None]


def tight(style, side, sites, slack):
    spec = generate(style, side, side, sites, MAP_SEED, planks=2, home=True)
    world = grid_world(spec)
    lengths = shortest_plans(world, Samples(world, 500, stream="limit"))
    return replace(spec, max_steps=int(slack * np.quantile(lengths, 0.95, method="higher")))


def optimum_bound(world):
    """The exact search can prove that no policy passes a figure long before it finds the best."""
    model, bound = model_of(world), 1.0
    survey, looks = Survey(model.atlas, world.start, world.max_steps), model.first_looks()
    search = Search(Chart(model, survey, list(facts_of(survey.in_play)), Work(PROOF_WORK)), True)
    cases = [(chance, model.focus(belief.cases)[0][0]) for chance, belief, _ in looks]
    with suppress(LimitError):
        for percent in range(99, 0, -1):
            verdicts = [(p, search.root(case, world.max_steps, percent / 100)) for p, case in cases]
            bound = sum(chance * verdict.value for chance, verdict in verdicts)
    return bound


def race(world, make, episodes, stream=""):
    """The episodes won, and the seconds of thinking for each step."""
    wins = steps = 0
    started = time.thread_time()
    for sample in range(episodes):
        episode = Simulation(world, sample, stream=stream).run(make())
        wins, steps = wins + episode.success, steps + len(episode.steps)
    return wins, (time.thread_time() - started) / max(steps, 1)


def contest(spec, episodes):
    from benchmarks.peer_agents import Despot, Forest, Greedy, Pouct

    world = grid_world(spec)
    forest, samples = Forest(world, 0), Samples(world, episodes)
    solvable = sum(length <= spec.max_steps for length in shortest_plans(world, samples))
    wins, seconds = race(
        world, lambda: make_agent("auto", grid_world(spec), explain=False), episodes
    )
    rows = [
        ("auto", wins, seconds),
        ("rollout policy alone", *race(world, lambda: Greedy(forest), episodes)),
    ]
    for name, peer, settings in (
        ("POUCT", Pouct, [(0.3, 0), (0.3, 3), (0.1, 30)]),
        ("DESPOT", Despot, [8, 32]),
    ):

        def run(setting, count, stream="", peer=peer):
            return race(world, lambda: peer(forest, seconds, setting), count, stream)

        best = max(settings, key=lambda setting: run(setting, max(episodes // 5, 1), "tuning")[0])
        rows.append((f"{name} {best}", *run(best, episodes)))
    print(f"\n{spec.name}, {spec.size[0]}×{spec.size[1]}, {spec.max_steps} steps:", end=" ")
    print(f"{solvable} of {episodes} samples can be solved.")
    for name, won, spent in rows:
        success = f"{Estimate.counted(won, episodes)!s:26}{solvable - won:4} avoidable"
        print(f"  {name:24}{success}{1000 * spent:8.2f} ms a step")
    print(f"  the ceiling is {ceiling(world)}, and the optimum at most {optimum_bound(world):.1%}")
    ratio = (solvable - wins) / max(solvable - max(won for _, won, _ in rows[2:]), 1)
    print(f"  auto has {ratio:.2f} times the avoidable failures of the better peer", flush=True)


def published(folder):
    for name, expected in PUBLISHED.items():
        path = folder / f"{name}.pddl"
        world, started = load_world(path, domain=path.with_name("domain.pddl")), time.process_time()
        value, seconds = optimum(world).value, time.process_time() - started
        print(f"{name}: {value} (published {expected}), {seconds:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=150)
    parser.add_argument("--slack", type=float, default=1.0, help="multiplies each step limit")
    parser.add_argument("--sides", type=int, nargs="+", default=[16, 32])
    parser.add_argument("--ppddl", type=Path, help="the QComp tasks, to check optimal against")
    options = parser.parse_args()
    if options.ppddl:
        published(options.ppddl)
    for style, side, sites in WORLDS if options.episodes else ():
        if side in options.sides:
            contest(tight(style, side, sites, options.slack), options.episodes)


if __name__ == "__main__":
    main()
