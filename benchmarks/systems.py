"""The policies under test, as entries for config.yml."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from benchmarks import ROOT
from rasa_rl_policies.dialogue.files.text_files import read_yaml
from rasa_rl_policies.dialogue.mistakes import InputError, suggest

_TED = read_yaml(ROOT / "example_bot" / "configs" / "ted.yml")["policies"][-1]
_WITH_S2M: dict[str, dict[str, Any]] = {
    "handcrafted": {"name": "rasa_rl_policies.HandcraftedPolicy"},
    "vmle": {"name": "rasa_rl_policies.PPOPolicy", "imitation_only": True, "epochs": 10},
    "ted": _TED,
    "ted-own-stories": _TED | {"simulated_stories": 0, "max_history": 1, "epochs": 100},
    "dqn-all": {"name": "rasa_rl_policies.DQNPolicy"},
    "ppo-all": {"name": "rasa_rl_policies.PPOPolicy"},
    "dcda-dqn": {"name": "rasa_rl_policies.DCDAPolicy", "agent": "dqn"},
    "dcda-drqn": {"name": "rasa_rl_policies.DCDAPolicy", "agent": "drqn"},
    "dcda-ppo": {"name": "rasa_rl_policies.DCDAPolicy", "agent": "ppo"},
    "dip": {"name": "rasa_rl_policies.DIPPolicy"},
    "gps-ind": {"name": "rasa_rl_policies.GPSarsaPolicy", "variant": "per_task"},
    "gps-dip": {"name": "rasa_rl_policies.GPSarsaPolicy", "variant": "dip"},
    "bcm": {"name": "rasa_rl_policies.GPSarsaPolicy", "variant": "committee"},
}
SYSTEMS = {
    name + suffix: policy | {"slot_sharing": not suffix}
    for name, policy in _WITH_S2M.items()
    for suffix in ("", "-no-s2m")
}


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"there is no system '{name}'. {suggest(name, known)}")
