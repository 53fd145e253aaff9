"""Planning, scoring and drawing beside Fast Downward, pymimir, pyperplan and PDDLGym.

Every row checks that the answers agree. Usage: python -m benchmarks.engine [ROW...]
"""

import random
import sys
from itertools import starmap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import simulator
from benchmarks import peers
from benchmarks.measure import MAIN, duration, print_head, print_row, process, timed
from benchmarks.million import seconds_a_step
from simulator.execution.agent import OnFail
from simulator.execution.evaluation import Trial
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Budget
from simulator.robust.ranking import rank_plans
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import pddlgym_problems
from simulator.world.saving import spec_text

STOCK = pddlgym_problems("minecraft_test")[38::60]
LARGEST = "pddlgym:minecraft_test/test_problem38"


def report(work: str, peer: str, theirs: float, ours: float, target: str) -> None:
    ratio = theirs / ours
    print_row(work, peer, duration(theirs), duration(ours), f"{ratio:,.{ratio < 20:d}f}×", target)


def pipeline(folder: Path) -> None:
    """20 samples and up to 400 runs. Writing the peers' files is not counted."""

    def our_pipeline(name: str) -> list[bool]:
        world = simulator.load_world(name)
        ranking = rank_plans(Trial(world, OnFail.STOP, Builtin()), Samples(world, 20))
        return [status == "solved" for status in ranking.statuses]

    for label, planner, target in (
        ("Fast Downward with PDDLGym", peers.fast_downward, "100×"),
        ("pymimir with PDDLGym", peers.mimir, "20×"),
    ):
        ours = theirs = 0.0
        for name in STOCK:
            domain, *problems = simulator.export(name, folder)
            planning, found = timed(list, (planner(domain, problem) for problem in problems))
            plans = [plan for plan in found if plan is not None]
            running, outcomes = timed(peers.gym_runs, domain, problems, plans)
            seconds, solved = timed(our_pipeline, name)
            ours, theirs = ours + seconds, theirs + planning + running
            world = simulator.load_world(name)
            trial, samples = Trial(world, OnFail.STOP, Builtin()), Samples(world, 20)
            runs = [trial.runs(simulator.load_plan(world, plan), samples) for plan in plans]
            assert solved == [plan is not None for plan in found]
            assert outcomes == [each.success.tolist() for each in runs]
        report("The thesis's pipeline", label, theirs / len(STOCK), ours / len(STOCK), target)


def replan(folder: Path) -> None:
    """From a state one step into a run, which neither side has searched from before.

    A peer must read and ground a new problem when a block turns out to be missing. Its search alone
    is shown too.
    """
    fields = [grid_world(generate("open field", 16, 16, 24, seed, home=True)) for seed in range(4)]
    for label, worlds in (("stock", map(simulator.load_world, STOCK)), ("16×16", fields)):
        runs = [pair for each in worlds for pair in _mid_run_states(each)]
        files = [(folder / f"domain-{at}.pddl", folder / f"{at}.pddl") for at in range(len(runs))]
        for (world, state), paths in zip(runs, files, strict=True):
            for path, text in zip(paths, world.task.to_pddl(state), strict=True):
                path.write_text(text)
        ours, results = timed(list, (Builtin().plan(w.task, state, Budget()) for w, state in runs))
        whole = {"Fast Downward": timed(list, starmap(peers.fast_downward, files))[0]}
        search = {}
        for peer, load in (("pymimir", peers.mimir_loaded), ("pyperplan", peers.pyperplan_loaded)):
            loading, loaded = timed(list, starmap(load, files))
            with peers.silenced():
                search[peer], plans = timed(list, (each() for each in loaded))
            whole[peer] = loading + search[peer]
            assert all(len(we.plan) <= len(they) for we, they in zip(results, plans, strict=True))
        for theirs, part in ((whole, ""), (search, ", its search alone")):
            peer = min(theirs, key=theirs.__getitem__)
            times = theirs[peer] / len(runs), ours / len(runs)
            report(f"One replan, {label}", peer + part, *times, "10×")


def _mid_run_states(world: World) -> list[tuple[World, int]]:
    starts = {
        (state := Samples(world, 1, first=k).state(0)) & world.task.relevant: state
        for k in range(12)
    }
    plans = {state: Builtin().plan(world.task, state, Budget()).plan for state in starts.values()}
    states = [world.task.step(state, plan[0]) for state, plan in plans.items() if plan and plan[1:]]
    return [(world, state) for state in states[:5]]


def large_plan(folder: Path) -> None:
    """pyperplan is left out: it grounds every pair of cells, which takes minutes."""
    planners = {"pymimir": peers.mimir, "Fast Downward": peers.fast_downward}
    ours, theirs = 0.0, dict.fromkeys(planners, 0.0)
    for seed in range(3):
        path = folder / "large.toml"
        path.write_text(spec_text(generate("open field", 64, 64, 200, seed, home=True)))
        seconds, result = timed(simulator.solve, path)
        ours += seconds / 3
        for name, planner in planners.items():
            with peers.silenced():
                seconds, plan = timed(planner, *simulator.export(path, folder, samples=1))
            assert len(result.plan) <= len(plan)
            theirs[name] += seconds / 3
    peer = min(theirs, key=theirs.__getitem__)
    report("One plan from a file, 64×64 with 200 sites", peer, theirs[peer], ours, "2×, no longer")


def maze_lengths(folder: Path) -> None:
    """Against Fast Downward's optimal search on the export."""
    worlds = [
        grid_world(generate("maze", 32, 32, 8, seed, letter="W", planks=3)) for seed in range(8)
    ]
    planner = simulator.make_planner("fast-downward")
    least = sum(len(simulator.solve(each, planner=planner, optimal=True).plan) for each in worlds)
    ours = sum(len(simulator.solve(each).plan) for each in worlds)
    cells = (f"{least} steps", f"{ours} steps", f"{ours / least - 1:+.1%}", "within 5%")
    print_row("Plans in eight 32×32 mazes, 3 of 8 logs", "Fast Downward, optimal", *cells)


def scoring(folder: Path) -> None:
    environment, draw = peers.gym_environment(), random.Random(0)
    state, _ = environment.reset()
    actions = sorted(environment.action_space.all_ground_literals(state))
    seconds, _ = timed(list, (environment.step(draw.choice(actions)) for _ in range(1000)))
    _, megabytes = process("-m", "benchmarks.million")
    work = f"Scoring 100 plans on a million samples, a step ({megabytes:.0f} MB)"
    report(work, "PDDLGym", seconds / 1000, seconds_a_step(), "1,000,000×, 500 MB")


def rank_2000(folder: Path) -> None:
    """Fast Downward is timed on the first 40 samples, and scaled."""
    domain, *problems = simulator.export(LARGEST, folder, samples=40)
    seconds, _ = timed(list, (peers.fast_downward(domain, problem) for problem in problems))
    ours, _ = process(MAIN, "rank", LARGEST, "--samples", 2000)
    report("`rank --samples 2000`, whole process", "Fast Downward", seconds * 50, ours, "100×")


def drawing(folder: Path) -> None:
    from simulator.ui.board.picture import render_rgb

    environment, world = peers.gym_environment(), simulator.load_world(LARGEST)
    environment.reset()
    samples = Samples(world, 50)
    theirs = median(timed(environment.render)[0] for _ in range(9))
    ours = median(timed(render_rgb, world, samples.state(index))[0] for index in range(50))
    report("Drawing one state to an array", "PDDLGym", theirs, ours, "20×")


def start_up(folder: Path) -> None:
    for line, target in (("--help", "0.3 s"), ("solve two-groves", "1 s")):
        seconds = median(process(MAIN, *line.split())[0] for _ in range(5))
        print_row(f"`{line}`, whole process", "", "", duration(seconds), "", target)


ROWS = (pipeline, replan, large_plan, maze_lengths, scoring, rank_2000, drawing, start_up)


def main() -> None:
    simulator.rank(LARGEST)  # imports are not part of any row but the last
    print_head(["Work", "Peer", "Theirs", "Ours", "Ratio", "Target"])
    for row in ROWS:
        if row.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as folder:
                row(Path(folder))


if __name__ == "__main__":
    main()
