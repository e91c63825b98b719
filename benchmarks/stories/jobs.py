"""What runs inside a project's folder."""

from __future__ import annotations

import asyncio
import json
from collections import Counter
from pathlib import Path
from typing import Any

from rasa_rl_policies.evaluation.quiet import quiet_rasa

SURE = 0.9
_MODEL = "model.tar.gz"


def run(job: str, *arguments: str) -> str:
    with quiet_rasa():
        return json.dumps(globals()[job](*arguments))


def train(augmentation: str | None = None) -> None:
    from rasa.model_training import train_core

    extra = {"augmentation_factor": int(augmentation)} if augmentation else {}
    if not train_core("domain.yml", "config.yml", "data", ".", "model", extra):
        raise SystemExit("Nothing was trained.")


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


def _playback() -> Any:
    from rasa_rl_policies.evaluation.ensemble import Ensemble
    from rasa_rl_policies.evaluation.playback import Playback

    return Playback(Ensemble.load(Path(_MODEL)))
