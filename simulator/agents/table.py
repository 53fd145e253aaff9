"""The agents by name. The command line, the window and studies all read this table."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from simulator.errors import InputError, nearest

if TYPE_CHECKING:
    from simulator.execution.agent import Agent
    from simulator.execution.evaluation import Progress
    from simulator.planning.planner import Planner
    from simulator.uncertainty.world import World


class Entry(NamedTuple):
    about: str
    module: str  # in this package; imported only on use
    factory: str
    learns: bool = False  # it practises first, and has a `curve`


AGENTS: Mapping[str, Entry] = {
    "auto": Entry("exact where that is affordable, and anytime beyond", "auto", "Auto"),
    "optimal": Entry("the best policy: success first, then fewer steps", "optimal", "Optimal"),
    "thesis": Entry("the plan that scored best on 20 samples", "fixed", "Thesis"),
    "hedged": Entry("the best fixed plan that a search finds", "fixed", "Hedged"),
    "ff-replan": Entry("counts on any outcome, and replans on a surprise", "ff_replan", "FFReplan"),
    "ff-replan-likeliest": Entry("counts on the likeliest outcomes", "ff_replan", "Likeliest"),
    "rff": Entry("merges plans into a policy until surprises are rare", "rff", "RobustFF"),
    "hindsight": Entry("solves sampled futures after each action", "hindsight", "Hindsight"),
    "rollout": Entry("averages runs of FF-Replan after each action", "rollout", "Rollout"),
    "rollout-trained": Entry(
        "rollout, by approximate policy iteration", "policy_iteration", "TrainedRollout", True
    ),
    "sparse-sampling": Entry("looks ahead over sampled outcomes", "sparse_sampling", "Sparse"),
    "fsp": Entry("expands what its greedy policy reaches", "fsp", "ForwardSearch"),
    "dyna": Entry("Q-learning that replays its experience", "dyna", "Dyna", True),
    "prioritized-sweeping": Entry(
        "replays what changed most first", "prioritized_sweeping", "Sweeping", True
    ),
    "td-leaf": Entry("learns to value the leaves of a short search", "td_leaf", "TDLeaf", True),
}


def check_name(name: str) -> None:
    if ":" not in name and name not in AGENTS:
        raise InputError(f"there is no agent '{name}'.{nearest(name, AGENTS, 0)}")


def make_agent(
    name: str,
    world: "World",
    *,
    seed: int = 0,
    planner: "Planner | None" = None,
    on_fail: str = "replan",
    progress: "Progress | None" = None,
    explain: bool = True,
    **settings: Any,
) -> "Agent":
    """An agent by name or as `module:Class`. Any training is done here, under `progress`."""
    from simulator.agents.setting import Setting
    from simulator.execution.agent import OnFail
    from simulator.execution.evaluation import unwatched

    check_name(name)
    if ":" in name:
        from simulator.agents.plugin import Plugin

        return Plugin(name, world)
    entry = AGENTS[name]
    factory = getattr(import_module(f"{__package__}.{entry.module}"), entry.factory)
    setting = Setting(world, seed, planner, OnFail(on_fail), progress or unwatched, explain)
    agent: Agent = factory(setting, **settings)
    return agent
