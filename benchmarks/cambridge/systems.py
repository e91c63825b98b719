"""The systems of the experiment: how each trains, and its test."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.cambridge.domains import Domain
from benchmarks.cambridge.environment import CambridgeEnvironment, Result, Setting
from benchmarks.cambridge.features import View, dip_view, sorted_view
from rasa_rl_policies.agents.environment import Epoch, Observation, play
from rasa_rl_policies.agents.exploration import uniform_choice
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.mixture import Mixture
from rasa_rl_policies.agents.network import Weights, best_allowed
from rasa_rl_policies.agents.options import AgentOptions, DIPOptions, GPSarsaOptions
from rasa_rl_policies.agents.scoring import WITHOUT_MEMORY
from rasa_rl_policies.agents.slotwise import SlotShape
from rasa_rl_policies.training.practice import DIP_EPOCH

ERROR_RATES = 0.0, 0.15, 0.3, 0.45
TEST_DIALOGUES = 1000
_TEST_STREAM = 0x7E57
_BLIND = View(lambda _: [], SlotShape(0, 0))

Player = Callable[[Observation], np.ndarray] | None  # None is the hand-crafted policy


class System(NamedTuple):
    options: AgentOptions
    view: Callable[[Domain], View]
    epoch: Epoch  # its dialogues are episodes, of which a real one has three on average
    strict_masks: bool  # each system has the masks that it did better with in development
    one_for_all_rates: bool = False
    turns_alone: int = 40  # for a domain that is trained by itself


class Run(NamedTuple):
    results: dict[float, list[Result]]  # by error rate
    episodes_per_second: float = 0  # of training, on one core


def _process(variant: str, epochs: int, view: Callable[[Domain], View], episodes: int) -> System:
    options = GPSarsaOptions.parse_obj({"variant": variant, "epochs": epochs})
    return System(options, view, Epoch(episodes, 0, 0), strict_masks=True)


# The paper's budget is 100 epochs of 10 dialogues, or 750 dialogues for a domain that is alone.
_PAPERS_DQN = {"hidden_layers": [60, 40], "batch_size": 100, "replay_size": 1000, "epochs": 100}
_NOT_IN_THE_PAPER = {"warm_up_dialogues": 0, "target_update_interval": 5}
SYSTEMS = {
    "DQN-DIP, our defaults": System(DIPOptions.parse_obj({}), dip_view, DIP_EPOCH, False, True),
    "DQN-DIP": System(
        DIPOptions.parse_obj(_PAPERS_DQN | _NOT_IN_THE_PAPER), dip_view, Epoch(30, 25, 0), False
    ),
    "GPS-DIP": _process("dip", 100, dip_view, 30),
    "GPS-IND": _process("per_task", 75, sorted_view, 10),
    "BCM": _process("committee", 75, sorted_view, 40),
}
PYDIALS_GP_SARSA = _process("per_task", 100, sorted_view, 10)._replace(turns_alone=25)


def learn(domains: Sequence[Domain], system: System, rates: Sequence[float], seed: int) -> Run:
    view, options, epoch = system.view(domains[0]), system.options, system.epoch
    variant = options.variant if isinstance(options, GPSarsaOptions) else None
    together = Setting(domains, rates, strict_masks=system.strict_masks)
    alone = [together._replace(domains=[d], turns_per_domain=system.turns_alone) for d in domains]
    results: dict[float, list[Result]] = {rate: [] for rate in rates}
    rng, seconds = np.random.default_rng(seed), []
    for setting, trained_at in product(
        alone if variant == "per_task" else [together],
        [rates] if system.one_for_all_rates else [[rate] for rate in rates],
    ):
        members = [
            CambridgeEnvironment(member._replace(error_rates=trained_at), view, epoch)
            for member in (alone if variant == "committee" else [setting])
        ]
        start = time.process_time()
        player = partial(_greedy, options, train_agent(Mixture(members, epoch), options, rng))
        seconds.append(time.process_time() - start)
        for rate in trained_at:
            results[rate] += tested(setting._replace(error_rates=[rate]), view, player, seed)
    return Run(results, options.epochs * epoch.dialogues / median(seconds))


def _greedy(options: AgentOptions, weights: Weights, seen: Observation) -> np.ndarray:
    return best_allowed(WITHOUT_MEMORY[options.architecture](weights, seen.features), seen.allowed)


def control(setting: Setting, is_random: bool, seed: int) -> Run:
    rng = np.random.default_rng(seed)
    player: Player = (lambda seen: uniform_choice(seen.allowed, rng)) if is_random else None
    return Run(
        {
            rate: tested(setting._replace(error_rates=[rate]), _BLIND, player, seed)
            for rate in setting.error_rates
        }
    )


def tested(setting: Setting, view: View, player: Player, seed: int) -> list[Result]:
    environment, results = CambridgeEnvironment(setting, view, None), list[Result]()
    rng = np.random.default_rng([_TEST_STREAM, seed])
    while not results or environment.has_more:
        play(environment, player, TEST_DIALOGUES, rng)
        results += environment.results
    return results
