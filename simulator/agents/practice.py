"""What agents that learn over episodes have in common."""

from abc import abstractmethod
from random import Random
from typing import NamedTuple

from simulator.agents.greedy import Greedy
from simulator.agents.model import GOAL, Cases, draw, later, ranked
from simulator.agents.setting import Setting
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief, observe, prior_belief, update
from simulator.uncertainty.samples import Samples

PRACTICE_CAP = 100  # steps, where the world sets no limit
MAX_PRACTICE = 20_000  # steps in all


class Experience(NamedTuple):
    before: Belief
    action: Action
    after: Belief  # with no cases at the goal


class Learner(Greedy):
    """It practises on samples of its own, and learns nothing more once it is being scored."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.random, self.progress = Random(f"practice {setting.seed}"), setting.progress
        self.curve: list[float] = []  # success in each episode

    @abstractmethod
    def learn(self, step: Experience) -> None: ...

    def review(self, episode: list[Experience]) -> None:
        """Learn from a whole episode."""

    def practise(self, episodes: int, exploration: float) -> None:
        """The share of random actions falls from `exploration` to none."""
        samples, steps = Samples(self.world, episodes, self.seed, stream="practice"), 0
        for number in range(episodes):
            seen = observe(self.world, samples.state(number))
            look = update(self.world, prior_belief(self.world), None, seen)
            belief = Belief(GOAL if seen.done else self.model.focus(look.cases), look.left)
            episode, curiosity = (
                list[Experience](),
                exploration * max(1 - 1.25 * number / episodes, 0),
            )
            while not self.is_over(belief) and len(episode) < (
                self.world.max_steps or PRACTICE_CAP
            ):
                if (action := self._choose(*belief, curiosity)) is None:
                    break
                after = draw(self.model.successors(belief.cases, action), self.random.random())
                episode.append(Experience(belief, action, Belief(after, later(belief.left))))
                self.learn(episode[-1])
                belief = episode[-1].after
            self.review(episode)
            self.curve.append(float(not belief.cases))
            self.progress(number + 1, episodes)
            if (steps := steps + len(episode)) > MAX_PRACTICE:
                break

    def is_over(self, belief: Belief) -> bool:
        return not belief.cases or not self.plans.estimate(*belief)

    def _choose(self, cases: Cases, left: int | None, curiosity: float) -> Action | None:
        if not (candidates := ranked(self.values(cases, left).items())):
            return None
        return (
            self.random.choice(candidates) if self.random.random() < curiosity else candidates[0]
        )[0]
