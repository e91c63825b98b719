"""What runs inside a project's folder. As a script, it runs one job and prints its JSON."""

from __future__ import annotations

import asyncio
import functools
import json
import logging
import os
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import rasa_rl_policies
from rasa_rl_policies.evaluation.quiet import quiet_rasa

SURE = 0.9
_MODEL = "model.tar.gz"
_STORIES_TIMED = 30
_STARTED = time.perf_counter()


class _ComponentClock(logging.Handler):
    """CPU seconds between Rasa's lines that start and finish each component's training."""

    def __init__(self) -> None:
        super().__init__()
        self.seconds: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        line = record.getMessage()
        name = line.split("'")[1]
        self.seconds[name] = time.process_time() - self.seconds.get(name, 0)


def run(job: str, *arguments: str) -> str:
    with quiet_rasa():
        return json.dumps(globals()[job](*arguments))


def train(augmentation: str | None = None) -> dict[str, Any]:
    from rasa.model_training import train_core

    clock, hooks = _ComponentClock(), logging.getLogger("rasa.engine.training.hooks")
    hooks.setLevel(logging.INFO)
    hooks.addHandler(clock)
    extra = {"augmentation_factor": int(augmentation)} if augmentation else {}
    if not train_core("domain.yml", "config.yml", "data", ".", "model", extra):
        raise SystemExit("Nothing was trained.")
    hooks.removeHandler(clock)
    return {
        "components": clock.seconds,
        "wall": time.perf_counter() - _STARTED,
        "command": time.process_time(),
        "megabytes": _peak_megabytes(),
    }


def score(stories: str) -> dict[str, float]:
    """Right actions and stories, as `rasa test core` counts them."""
    from rasa.core.agent import Agent
    from rasa.core.test import _collect_story_predictions, _create_data_generator

    agent = Agent.load(_MODEL)
    trackers = _create_data_generator(stories, agent).generate_story_trackers()
    found = asyncio.run(_collect_story_predictions(trackers, agent))[0]
    learned = [step for step in found.action_list if step["policy"] in ("TEDPolicy", "DQNPolicy")]
    bands: Counter[str] = Counter()
    for step in learned:
        band = "sure" if step["confidence"] >= SURE else "unsure"
        right = step["action"] == step["predicted"]
        bands.update({band: 1, f"{band}_right": int(right), f"{band}_said": step["confidence"]})
    return {
        **bands,
        "right_actions": sum(step["action"] == step["predicted"] for step in found.action_list),
        "actions": len(found.action_list),
        "right_stories": len(found.successful_stories),
        "stories": len(trackers),
    }


def deviate(seed: str, each: str, fallback_settings: str) -> dict[str, Any]:
    """Outcomes by kind, with doubtful messages as they are and then after FallbackClassifier."""
    from rasa_rl_policies.evaluation.story_scores import by_kind, read_deviations
    from rasa_rl_policies.evaluation.story_trials import play_stories

    playback, found = _playback(), {}
    deviations = read_deviations(Path("data"), playback.domain, int(seed))
    kinds = [kind for kind in deviations.kinds if kind != "as written"]
    found["plain"] = by_kind(play_stories(playback, deviations, kinds, int(each) * len(kinds)))
    playback.fallback_settings = json.loads(fallback_settings)
    kinds = [kind for kind in kinds if "misheard" in kind or "doubtful" in kind]
    if playback.fallback_settings is not None:
        found["fallback"] = by_kind(
            play_stories(playback, deviations, kinds, int(each) * len(kinds))
        )
    return found


def reproduce() -> dict[str, int]:
    """Of the training stories that no other contradicts."""
    from rasa_rl_policies.evaluation.deviations import Conversation
    from rasa_rl_policies.evaluation.story_scores import read_deviations

    playback = _playback()
    stories = read_deviations(Path("data"), playback.domain, 0).stories
    right = sum(not playback.play(Conversation((), story), ()) for story in stories)
    return {"right_stories": right, "stories": len(stories)}


def speed(policy: str) -> dict[str, float]:
    """CPU seconds to load the policy, and for a prediction on the stories, from within Rasa."""
    from rasa.core.agent import Agent
    from rasa.core.policies.ted_policy import TEDPolicy
    from rasa.core.test import _collect_story_predictions, _create_data_generator

    component = TEDPolicy if policy == "TEDPolicy" else getattr(rasa_rl_policies, policy)
    loads, predictions = (
        _timed(component, "load"),
        _timed(component, "predict_action_probabilities"),
    )
    start = time.process_time()
    agent = Agent.load(_MODEL)
    whole_load = time.process_time() - start
    trackers = _create_data_generator("data", agent).generate_story_trackers()[:_STORIES_TIMED]
    asyncio.run(_collect_story_predictions(trackers, agent))
    return {"load": loads[0], "whole_load": whole_load, "predict": statistics.median(predictions)}


def _peak_megabytes() -> float:
    """Not from getrusage, whose peak includes that of the process that started this one."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def _playback() -> Any:
    from rasa_rl_policies.evaluation.ensemble import Ensemble
    from rasa_rl_policies.evaluation.playback import Playback

    return Playback(Ensemble.load(Path(_MODEL)))


def _timed(component: type, method: str) -> list[float]:
    original, seconds = getattr(component, method), []

    @functools.wraps(original)
    def timed(*arguments: Any, **named: Any) -> Any:
        start = time.process_time()
        result = original(*arguments, **named)
        seconds.append(time.process_time() - start)
        return result

    setattr(component, method, timed)
    return seconds


if __name__ == "__main__":
    # On one core, CPU time holds no threads that spin while they wait.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(run(*sys.argv[1:]))
