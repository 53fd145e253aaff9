"""The optimum by brute force: every action in every history, over listed samples.

`grid_optimum` reads only a world's file, and shares no rule with the product.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import permutations, product
from math import prod

from simulator.world.spec import CERTAIN


def best(values):
    """The highest success, and then the least sum of steps over the runs that succeed."""
    return max(values, key=lambda value: (round(value[0], 11), -value[1]), default=(0, 0))


def grid_samples(spec):
    """Every map that the prior allows, with its chance."""
    groups = []
    for letter in sorted(set("".join(spec.rows))):
        cells = [cell for cell, each in spec.cells() if each == letter]
        if letter in spec.displaced:
            deck = list(Counter(spec.displaced[letter]).elements())
            deals = set(permutations(deck + ["bare"] * (len(cells) - len(deck))))
            groups.append([(1 / len(deals), dict(zip(cells, deal, strict=True))) for deal in deals])
        elif letter in spec.sites or letter in CERTAIN:
            odds = spec.sites.get(letter) or {CERTAIN[letter]: 1}
            odds = {**odds, "bare": 1 - sum(odds.values())}
            groups += [[(p, {cell: k}) for k, p in odds.items() if p > 1e-9] for cell in cells]
    for event in spec.events.values():
        cleared = {cell: "bare" for cell, letter in spec.cells() if letter in event.clears}
        groups.append([(event.chance, cleared), (1 - event.chance, {})])
    samples = Counter()
    for parts in product(*groups):
        cells = {cell: kind for _, part in parts for cell, kind in part.items()}
        samples[tuple(sorted(cells.items()))] += prod(chance for chance, _ in parts)
    return [(dict(cells), chance) for cells, chance in samples.items()]


def grid_optimum(spec, steps):
    """The best success within so many steps, and the mean steps of the runs that succeed."""
    samples, home, (rows, columns) = grid_samples(spec), spec.find("H"), spec.size
    sight = 99 if spec.sight == "all" else spec.sight

    @cache
    def arrivals(here, cell, members):
        """Where trying to enter a cell leads, for each group of samples that then look alike."""
        groups = defaultdict(list)
        for member in members:
            cells = samples[member][0]
            there = here if cells.get(cell) in ("wall", "water") else cell
            seen = tuple(
                kind
                for other, kind in cells.items()
                if abs(other[0] - there[0]) + abs(other[1] - there[1]) <= sight or other == cell
            )
            groups[there, seen].append(member)
        return [(there, tuple(group)) for (there, _), group in groups.items()]

    @cache
    def crafted(held):
        counts, recipes = Counter(held), spec.all_recipes.items()
        made = (
            counts - Counter(p) + Counter([item]) for item, p in recipes if counts >= Counter(p)
        )
        return [tuple(sorted(each.elements())) for each in made]

    enough = cache(lambda held: Counter(held) >= Counter(spec.goal))

    def enter(here, cell, members, *rest):
        success = spent = 0
        for there, group in arrivals(here, cell, members):
            worth = value(there, group, *rest)
            success, spent = success + worth[0], spent + worth[1]
        return success, spent

    @cache
    def value(here, members, picked, held, left):
        if home in (None, here) and enough(held):
            return sum(samples[member][1] for member in members), 0
        if not left:
            return 0, 0
        row, column = here
        options = [
            enter(here, cell, members, picked, held, left - 1)
            for cell in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
            if 0 <= cell[0] < rows and 0 <= cell[1] < columns
        ]
        options += [value(here, members, picked, made, left - 1) for made in crafted(held)]
        kind = samples[members[0]][0].get(here, "bare")
        if kind not in ("bare", "dirt") and here not in picked:  # no goal here asks for dirt
            options.append(
                value(here, members, picked | {here}, tuple(sorted((*held, kind))), left - 1)
            )
        return best((success, spent + success) for success, spent in options)

    start = spec.find("A")
    success, spent = enter(start, start, tuple(range(len(samples))), frozenset(), (), steps)
    return success, spent / (success or 1)


def task_optimum(world, steps):
    """The same for any world, from its task and its sight. Its sites must be independent."""
    task, prior = world.task, world.prior

    def look(arrivals, left):
        groups = defaultdict(Counter)
        for state, mass, applied in arrivals:
            groups[state & world.view(state), applied, task.goal.holds(state)][state] += mass
        success = spent = 0
        for (_, _, done), group in groups.items():
            total = group.total()
            shares = frozenset((state, round(mass / total, 12)) for state, mass in group.items())
            worth = (1, 0) if done else value(shares, left)
            success, spent = success + total * worth[0], spent + total * worth[1]
        return success, spent

    @cache
    def value(states, left):
        options = []
        actions = {each.action for state, _ in states for each in task.applicable(state)}
        for action in actions if left else ():
            arrivals = []
            for state, mass in states:
                if operator := task.operator(state, action):
                    arrivals += [(o.apply(state), mass * o.chance, True) for o in operator.outcomes]
                else:
                    arrivals.append((state, mass, False))
            options.append(look(arrivals, left - 1))
        return best((success, spent + success) for success, spent in options)

    draws = [
        [pair for pair in zip(site.masks, prior.family(at).chances, strict=True) if pair[1]]
        for at, site in enumerate(prior.sites)
    ]
    starts = [
        (world.certain | sum(mask for mask, _ in draw), prod(chance for _, chance in draw), True)
        for draw in product(*draws)
    ]
    success, spent = look(starts, steps)
    return success, spent / (success or 1)
