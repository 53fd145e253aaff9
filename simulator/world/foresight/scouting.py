"""Choosing a route in a grid too large to solve: propose several, and rehearse each."""

import heapq

from simulator.agents.model import Option
from simulator.planning.planner import Budget
from simulator.planning.task import Plan, facts_of
from simulator.world.foresight.rehearsal import SAMPLES, Outcome, Rehearsal
from simulator.world.foresight.routes import Beam, Route, Sites, Weights
from simulator.world.foresight.survey import Survey
from simulator.world.scene import cell_of

MAX_RADIUS = 3  # a block seen from farther away is hardly worth the detour
PLANNING_WORK = 30_000
FIRST_WORK, REVISING_WORK = 20_000, 6_000  # of a beam: with no route in hand, and with one
MAX_SITES, MAPPED_CELLS = 120, 2**20  # of each kind; each site takes a distance to every cell


def scout(survey: Survey, rest: Plan, seed: int) -> list[Option]:
    """A sure plan if there is one, and else routes, best first. `rest` is the route in hand."""
    task = survey.task
    if sure := task.guided_search(survey.case.state, Budget(survey.left, work=PLANNING_WORK)).plan:
        return [Option(sure, 1.0, "fetch what it has seen")]
    rehearsal, outcomes = Rehearsal(survey, seed), dict[Route, Outcome]()
    weights = _weights(rehearsal)
    sites = Sites(survey, weights)

    def rehearse(weights: Weights, terrain: int, radius: int) -> None:
        for route in Beam(sites, weights, terrain, radius).routes(
            REVISING_WORK if rest else FIRST_WORK
        ):
            outcomes[route] = outcomes.get(route) or rehearsal.run(route)

    hopeful, radius = survey.firm | survey.doubtful, min(survey.sight, MAX_RADIUS)
    moves = (survey.board.number(cell_of(each[6:-1])) for each in rest if each.startswith("(move"))
    if len(kept := (survey.here, *moves)) > 1 and all(hopeful >> cell & 1 for cell in kept):
        outcomes[kept] = rehearsal.run(kept)
    rehearse(weights, hopeful, radius)
    if radius > 1:
        rehearse(weights, hopeful, radius - 1)
    if survey.near(survey.doubtful):
        rehearse(weights, survey.firm, radius)
    if outcomes and (survey.linked or len(weights) > 1):
        best = max(outcomes.values(), key=lambda outcome: outcome.value)
        rehearse(_hedged(weights, rehearsal, best), hopeful, radius)
    ranking = sorted(outcomes.items(), key=lambda pair: -pair[1].value)
    return [
        Option(_plan(survey, route), min(outcome.success, 1 - 1 / SAMPLES), "scout a route")
        for route, outcome in ranking
        if outcome.success
    ]


def _weights(rehearsal: Rehearsal) -> Weights:
    """A cell is worth its chance of a wanted block, the more so the scarcer that kind is."""
    survey, weights = rehearsal.survey, {}
    most = max(min(MAX_SITES, MAPPED_CELLS // survey.board.area), 16)
    for kind, need in survey.stock.wanted.items():
        cells = facts_of(survey.prospects[kind] | survey.near(survey.blocks[kind]))
        nearest = heapq.nsmallest(most, cells, key=survey.field(survey.here).__getitem__)
        chances = {cell: rehearsal.holding(cell, kind).bit_count() / SAMPLES for cell in nearest}
        scarcity = need / (sum(chances.values()) or 1)
        weights[kind] = {cell: chance * scarcity for cell, chance in chances.items() if chance}
    return weights


def _hedged(weights: Weights, rehearsal: Rehearsal, outcome: Outcome) -> Weights:
    """More weight on the cells that would have helped in the samples where a route failed."""
    hedged: dict[str, dict[int, float]] = {}
    failed = sum(row.bit_count() for row in outcome.failures.values()) or 1
    for kind, cells in weights.items():
        short = sum(row for (stock, _), row in outcome.failures.items() if kind in stock.wanted)
        hedged[kind] = {}
        for cell, weight in cells.items():
            holding = rehearsal.holding(cell, kind)
            lift = (holding & short).bit_count() / failed * SAMPLES / holding.bit_count()
            hedged[kind][cell] = weight * (0.3 + lift)
    return hedged


def _plan(survey: Survey, route: Route) -> Plan:
    plan, stock, blocks = list[str](), survey.stock, dict(survey.blocks)
    for step, cell in enumerate(route):
        plan += [survey.task.move(cell)] if step else []
        for kind in [kind for kind in stock.wanted if blocks[kind] >> cell & 1]:
            plan.append(f"(pick {kind})")
            stock, blocks[kind] = stock.after[kind], blocks[kind] ^ 1 << cell
    return tuple(plan)
