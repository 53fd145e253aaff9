"""Small worlds of every sort, for tests of agents."""

from itertools import combinations
from random import Random

from simulator.world.loading import load_world
from simulator.world.spec import EventSpec, WorldSpec

GOALS = [{"plank": 1}, {"plank": 2}, {"plank": 1, "stone": 1}, {"axe": 1}, {"wood": 1, "plank": 1}]

TIRES = """
(define (domain tires) (:requirements :probabilistic-effects)
  (:predicates (at ?place) (road ?from ?to) (spare ?place) (sound) (carried))
  (:action drive :parameters (?from ?to) :precondition (and (at ?from) (road ?from ?to) (sound))
    :effect (and (not (at ?from)) (at ?to) (probabilistic 0.5 (not (sound)))))
  (:action load :parameters (?place) :precondition (and (at ?place) (spare ?place))
    :effect (and (carried) (not (spare ?place))))
  (:action mend :parameters () :precondition (carried) :effect MENDING))
"""
SURE_MENDING = "(and (sound) (not (carried)))"
RETRIED_MENDING = f"(probabilistic 0.6 {SURE_MENDING} 0.1 (not (carried)))"

DOORS = """
(define (domain doors) (:requirements :negative-preconditions :conditional-effects)
  (:predicates (at ?room) (door ?from ?to) (open ?room) (trap ?room) (hurt) (knocked))
  (:action enter :parameters (?from ?to)
    :precondition (and (at ?from) (door ?from ?to) (open ?to) (not (hurt)))
    :effect (and (not (at ?from)) (at ?to) (when (trap ?to) (hurt))))
  (:action knock :parameters (?from ?to) :precondition (and (at ?from) (door ?from ?to) (trap ?to))
    :effect (knocked)))
"""

FERRIES = """
(define (domain ferries)
  (:predicates (at ?port) (line ?from ?to) (crate ?port) (laden))
  (:action sail :parameters (?from ?to) :precondition (and (at ?from) (line ?from ?to))
    :effect (and (not (at ?from)) (at ?to)))
  (:action load :parameters (?port) :precondition (and (at ?port) (crate ?port))
    :effect (and (laden) (not (crate ?port))))
  (:action unload :parameters (?port) :precondition (and (at ?port) (laden))
    :effect (and (not (laden)) (crate ?port))))
"""


def random_spec(seed, rows=3, columns=4, sites=4, steps=(6, 14)):
    """It may have events, displaced blocks, uncertain terrain, recipes, a home and any sight."""
    random = Random(seed)
    letters = ["A", *random.choices("wwwmmbdep", k=sites), *random.sample("HH#~WS..", 2)]
    letters = list(dict.fromkeys(letters[-2:])) + letters[:-2]
    letters += "." * (rows * columns - len(letters))
    random.shuffle(letters)
    odds = {
        "w": {"wood": random.choice([0.3, 0.5, 0.8])},
        "m": {"wood": 0.4, "stone": 0.35, "dirt": 0.1},
        "b": {"water": 0.3, "wall": 0.1, "wood": random.choice([0.1, 0.4])},
        "e": {"dirt": 0.9},
        "p": {"plank": 0.5, "stone": 0.3},
    }
    cleared = "".join(each for each in random.sample("wmbde", 3) if each in letters)
    dealt = {"wood": 1, "stone": 1} if letters.count("d") > 1 else {"wood": 1}
    return WorldSpec(
        rows=tuple("".join(letters[at : at + columns]) for at in range(0, len(letters), columns)),
        goal=random.choice(GOALS),
        sites={letter: each for letter, each in odds.items() if letter in letters},
        displaced={"d": dealt} if "d" in letters else {},
        events={"fire": EventSpec(0.3, cleared)} if cleared and random.random() < 0.5 else {},
        recipes={"axe": {"plank": 1, "stone": 1}},
        sight=random.choice([0, 0, 1, 1, 2, "all"]),
        max_steps=random.randint(*steps),
    )


def pddl_world(folder, domain, objects, init, goal, max_steps=None):
    name = domain.split("(domain ")[1].split(")")[0]
    (folder / "domain.pddl").write_text(domain)
    (folder / "problem.pddl").write_text(
        f"(define (problem test) (:domain {name}) (:objects {' '.join(objects)})"
        f" (:init {' '.join(init)}) (:goal {goal}))"
    )
    return load_world(folder / "problem.pddl", domain=folder / "domain.pddl", max_steps=max_steps)


def triangle(folder, side=3):
    """Triangle tireworld: the straight road has no spares, and the long way round has many."""
    places = [(row, column) for row in range(side) for column in range(side - row)]
    init = ["(at p0-0) (sound)"]
    for row, column in places:
        for other in (row, column + 1), (row + 1, column), (row - 1, column + 1):
            init += [f"(road p{row}-{column} p{other[0]}-{other[1]})"] * (other in places)
        init += [f"(spare p{row}-{column})"] * (
            row > 0 and (column == 0 or row + column == side - 1)
        )
    names = [f"p{row}-{column}" for row, column in places]
    domain = TIRES.replace("MENDING", SURE_MENDING)
    return pddl_world(folder, domain, names, init, f"(at p0-{side - 1})")


def random_roads(folder, seed, max_steps):
    """Random effects, cycles and an uncertain start."""
    random, names = Random(seed), [f"p{number}" for number in range(5)]
    init = ["(at p0) (sound)", *(f"(road p{n} p{n + 1})" for n in range(4))]
    init += ["(road {} {})".format(*random.sample(names[:4], 2)) for _ in range(3)]
    init += [f"(probabilistic 0.7 (spare {name}))" for name in random.sample(names, 3)]
    domain = TIRES.replace("MENDING", RETRIED_MENDING)
    return pddl_world(folder, domain, names, init, "(at p4)", max_steps)


def random_doors(folder, seed, max_steps):
    """A hidden :init. Knocking does nothing for the goal, but tells whether a room is a trap."""
    random, names = Random(seed), [f"r{number}" for number in range(5)]
    pairs = [(0, 1), (0, 2), (1, 4), (2, 3), (3, 4), random.sample(range(4), 2)]
    init = [
        "(at r0) (open r4) (open r2)",
        *(f"(door r{a} r{b}) (door r{b} r{a})" for a, b in pairs),
    ]
    init += [f"(probabilistic {random.choice([0.5, 0.8])} (open r{room}))" for room in (1, 3)]
    init.append(f"(probabilistic 0.3 (trap r1) 0.3 (trap r{random.choice([2, 3])}))")
    return pddl_world(folder, DOORS, names, init, "(at r4)", max_steps)


def ferries(folder, rows, columns, max_steps=None, crate="(crate p0-1)"):
    """A hidden :init. Each line between neighbouring ports may not run, and none ever changes."""
    ports = {f"p{r}-{c}": (r, c) for r in range(rows) for c in range(columns)}
    init = [
        f"(probabilistic 0.75 (and (line {a} {b}) (line {b} {a})))"
        for (a, here), (b, there) in combinations(ports.items(), 2)
        if abs(here[0] - there[0]) + abs(here[1] - there[1]) == 1
    ]
    goal = f"(crate p{rows - 1}-0)"
    return pddl_world(folder, FERRIES, ports, ["(at p0-0)", crate, *init], goal, max_steps)


def storms(letters, events, reach):
    """Two rows of logs, and events that each clear some letters."""
    random = Random(0)
    return WorldSpec(
        rows=("A" + letters, "." + letters),
        sites={letter: {"wood": 0.9} for letter in letters},
        events={
            f"e{n}": EventSpec(0.1, "".join(random.sample(letters, reach))) for n in range(events)
        },
        goal={"plank": 1},
        max_steps=5,
    )
