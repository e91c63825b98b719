"""Reinforcement-learning dialogue policies for Rasa 3.6."""

from importlib import import_module
from typing import Any

__version__ = "0.5.2"

# Importing Rasa takes seconds, so its adapters load only when a config names them.
_COMPONENT_MODULES = {
    "DCDAPolicy": "policies",
    "DIPPolicy": "policies",
    "DQNPolicy": "policies",
    "DRQNPolicy": "policies",
    "GPSarsaPolicy": "policies",
    "PPOPolicy": "policies",
    "TaskTEDPolicy": "ted_policy",
    "SlotSharingPolicy": "sharing_policy",
    "HandcraftedPolicy": "policies",
    "TaskEntityExtractor": "nlu",
    "TaskFeaturizer": "nlu",
    "TaskImporter": "importer",
}
__all__ = list(_COMPONENT_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _COMPONENT_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.components.{_COMPONENT_MODULES[name]}"), name)
