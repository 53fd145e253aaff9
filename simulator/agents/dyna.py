"""Dyna-Q: after each real step, update the model, and make more updates from it at random."""

from simulator.agents.practice import Experience
from simulator.agents.setting import Setting
from simulator.agents.tabular import Pair, Tabular


class Dyna(Tabular):
    def __init__(self, setting: Setting, episodes: int = 400, replays: int = 10) -> None:
        super().__init__(setting)
        self.replays, self.tried = replays, list[Pair]()
        self.practise(episodes, exploration=0.02)

    def learn(self, step: Experience) -> None:
        pair = self.record(step)
        if len(self.tried) < len(self.counts):
            self.tried.append(pair)
        self.update(pair)
        for _ in range(self.replays):
            self.update(self.random.choice(self.tried))
