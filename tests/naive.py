"""The contract's rules, written naively and sharing no code with the engine."""

import itertools
import math
import random
from collections import Counter, defaultdict

from simulator.world.spec import EventSpec, WorldSpec

LETTERS = {"#": "wall", "~": "water", "W": "wood", "S": "stone", "D": "dirt"}
THESIS = {"dirt": 0.28, "stone": 0.21, "wood": 0.21}


def cells_of(spec):
    return {(r, c): letter for r, row in enumerate(spec.rows) for c, letter in enumerate(row)}


def all_samples(spec):
    """{contents: probability}, where contents is a frozenset of (cell, kind) with no bare cell."""
    cells, factors = cells_of(spec), []
    for cell, letter in cells.items():
        odds = {LETTERS[letter]: 1} if letter in LETTERS else spec.sites.get(letter)
        if odds := THESIS if letter == "?" else odds:
            factors.append(
                [([], 1 - sum(odds.values()))] + [([(cell, k)], p) for k, p in odds.items()]
            )
    for letter, counts in spec.displaced.items():
        places, kinds = [c for c in cells if cells[c] == letter], list(Counter(counts).elements())
        ways = list(itertools.permutations(places, len(kinds)))
        factors += (
            [[(list(zip(way, kinds, strict=True)), 1 / len(ways)) for way in ways]] if ways else []
        )
    events = [[(e.clears, e.chance), ("", 1 - e.chance)] for e in spec.events.values()]
    samples = defaultdict(float)
    for fired in itertools.product(*events):
        cleared = "".join(letters for letters, _ in fired)
        for drawn in itertools.product(
            *([f for f in factor if f[1] > 1e-12] for factor in factors)
        ):
            pairs = (pair for part, _ in drawn for pair in part if cells[pair[0]] not in cleared)
            samples[frozenset(pairs)] += math.prod(p for _, p in (*drawn, *fired))
    return {contents: p for contents, p in samples.items() if p > 0}


def contents_of(spec, kinds):
    """The contents of a sample that is given as {"R,C": kind} for its sites."""
    sure = {c: LETTERS[letter] for c, letter in cells_of(spec).items() if letter in LETTERS}
    drawn = sure | {tuple(map(int, name.split(","))): kind for name, kind in kinds.items()}
    return frozenset((cell, kind) for cell, kind in drawn.items() if kind != "bare")


class Naive:
    """A state is (cell, contents, sorted items)."""

    def __init__(self, spec):
        self.spec, self.cells = spec, cells_of(spec)
        self.recipes = {"plank": {"wood": 1}, **spec.recipes}
        self.home = next((c for c in self.cells if self.cells[c] == "H"), None)
        self.origin = next(c for c in self.cells if self.cells[c] == "A")

    def start(self, contents):
        return self.origin, contents, ()

    def actions(self, cell):
        near = [c for c in self.cells if abs(c[0] - cell[0]) + abs(c[1] - cell[1]) == 1]
        moves = [f"(move loc-{r}-{c})" for r, c in near]
        return [*moves, "(pick wood)", "(pick stone)", *(f"(craft {i})" for i in self.recipes)]

    def step(self, state, action):
        cell, contents, items = state
        verb, noun = action[1:-1].split()
        if verb == "move":
            to = tuple(map(int, noun.split("-")[1:]))
            blocked = (to, "wall") in contents or (to, "water") in contents
            near = abs(to[0] - cell[0]) + abs(to[1] - cell[1]) == 1
            return (to, contents, items) if near and not blocked else None
        if verb == "pick":
            there = (cell, noun) in contents
            return (
                (cell, contents - {(cell, noun)}, tuple(sorted((*items, noun)))) if there else None
            )
        held, parts = Counter(items), Counter(self.recipes[noun])
        return (
            (cell, contents, tuple(sorted((*(held - parts).elements(), noun))))
            if parts <= held
            else None
        )

    def done(self, state):
        enough = all(state[2].count(item) >= n for item, n in self.spec.goal.items())
        return enough and self.home in (None, state[0])

    def succeeds(self, contents, plan, skip):
        state = self.start(contents)
        for action in plan[: self.spec.max_steps]:
            if self.done(state):
                break
            after = self.step(state, action)
            if after is None and not skip:
                return False
            state = after or state
        return self.done(state)

    def success(self, plan, skip):
        return sum(
            p for each, p in all_samples(self.spec).items() if self.succeeds(each, plan, skip)
        )

    def shortest(self, contents):
        """The fewest steps within the limit, or None."""
        layer, seen, steps = {self.start(contents)}, set(), 0
        while layer and (self.spec.max_steps is None or steps <= self.spec.max_steps):
            if any(map(self.done, layer)):
                return steps
            seen |= layer
            layer = {self.step(s, a) for s in layer for a in self.actions(s[0])} - seen - {None}
            steps += 1
        return None

    def best_fixed(self):
        """The best success under skip, over every action list within the step limit."""
        samples = all_samples(self.spec)
        layer = {tuple(None if self.done(s) else s for s in map(self.start, samples))}
        seen, steps = set(layer), {}
        for _ in range(self.spec.max_steps):
            wider = set()
            for states in layer:
                for action in {
                    a for cell in {s[0] for s in states if s} for a in self.actions(cell)
                }:
                    for state in states:
                        if (state, action) not in steps:
                            after = state and (self.step(state, action) or state)
                            steps[state, action] = None if not after or self.done(after) else after
                    wider.add(tuple(steps[state, action] for state in states))
            layer = wider - seen
            seen |= layer
        chances = list(samples.values())
        return max(
            sum(p for p, s in zip(chances, states, strict=True) if s is None) for states in seen
        )


def small_world(seed, size=(3, 4), sites=5, limit=True):
    """Some of everything: walls, uncertain water, events, displaced blocks and recipes."""
    rng = random.Random(seed)
    letters = [
        "A",
        *rng.choice(["H", "."]),
        *rng.choices("wwwmmb?ddW", k=sites),
        *rng.choices("#.~S.", k=2),
    ]
    letters += "." * (size[0] * size[1] - len(letters))
    rng.shuffle(letters)
    events = {
        "fire": EventSpec(rng.choice([0.2, 0.5]), rng.choice(["w", "wm", "wd"])),
        "storm": EventSpec(0.3, rng.choice(["m", "wb", "W"])),
    }
    return WorldSpec(
        rows=tuple("".join(letters[at : at + size[1]]) for at in range(0, len(letters), size[1])),
        goal=rng.choice([{"plank": 1}, {"plank": 2}, {"axe": 1}, {"plank": 1, "wood": 1}]),
        sites={
            "w": {"wood": rng.choice([0.35, 0.6, 0.9])},
            "m": {"wood": 0.45, "stone": 0.35},
            "b": {"water": 0.4},
        },
        displaced={"d": {"wood": 1}},
        events={name: event for name, event in events.items() if rng.random() < 0.5},
        recipes={"axe": {"plank": 1, "stone": 1}},
        sight=rng.choice([0, 1, 1, 2, "all"]),
        max_steps=rng.randint(7, 13) if limit else None,
    )


def wandering_plan(spec, seed, length=14):
    """Mostly sensible actions, with some that cannot apply."""
    rng, rules, plan = random.Random(seed), Naive(spec), []
    cell = rules.origin
    while len(plan) < length:
        plan.append(rng.choice(rules.actions(cell)))
        if plan[-1].startswith("(move"):
            cell = tuple(map(int, plan[-1][:-1].split("-")[1:]))
            plan += ["(pick wood)", "(craft plank)"] * (rules.cells[cell] in "wm?dW")
    return tuple(plan)
