"""Steps a second of the Gymnasium environment, beside PDDLGym and MiniGrid.

python -m benchmarks.environment

Each is made by its library's `make`, takes random actions, and is reset as its episodes end.
"""

import contextlib
import io
import time
import warnings
from random import Random

import gymnasium

SECONDS, REPEATS, EPISODE = 0.7, 3, 100


def rate(environment, actions):
    """The best of a few spells, in steps for each CPU second."""
    rates = []
    for _ in range(REPEATS):
        random, steps, started = Random(0), 0, time.process_time()
        while (spent := time.process_time() - started) < SECONDS:
            environment.reset()
            for action in random.choices(actions, k=EPISODE):
                steps += 1
                if any(environment.step(action)[2:4]):
                    break
        rates.append(steps / spent)
    return max(rates)


def numbered(name, **settings):
    environment = gymnasium.make(name, **settings)
    environment.reset(seed=0)
    return rate(environment, range(environment.action_space.n))


def hedgecraft(world):
    return numbered("simulator.environment:Hedgecraft-v0", world=world)


def pddlgym_rate(problem):
    with contextlib.redirect_stderr(io.StringIO()):
        import pddlgym
    environment = pddlgym.make("PDDLEnvMinecraft-v0")
    names = [each.problem_fname for each in environment.problems]
    environment.fix_problem_index(
        next(i for i, n in enumerate(names) if n.endswith(f"/{problem}.pddl"))
    )
    state, _ = environment.reset()
    literals = environment.action_space.all_ground_literals(state, valid_only=False)
    return rate(environment, sorted(literals))


def main():
    warnings.simplefilter("ignore")
    rows = [
        (
            "minecraft/problem5",
            hedgecraft("pddlgym:minecraft/problem5"),
            "PDDLGym, the same problem",
            pddlgym_rate("problem5"),
            50,
        ),
        (
            "meadow (7×8)",
            hedgecraft("meadow"),
            "MiniGrid-Empty-8x8",
            numbered("minigrid:MiniGrid-Empty-8x8-v0"),
            2,
        ),
    ]
    print(
        "| World | Steps a second | Peer | Its steps a second | Ratio | Target |\n"
        + "|---" * 6
        + "|"
    )
    for world, ours, peer, theirs, target in rows:
        print(
            f"| {world} | {ours:,.0f} | {peer} | {theirs:,.0f} | {ours / theirs:.0f}× | {target}× |"
        )


if __name__ == "__main__":
    main()
