"""Scoring any Rasa model on conversations that stray from its stories."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rasa.core.agent import Agent
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, UserUttered
from rasa.shared.core.generator import TrainingDataGenerator
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.exceptions import RasaException
from rasa.shared.importers.rasa import RasaFileImporter

from rasa_rl_policies.components.story_events import EventReader
from rasa_rl_policies.components.story_reading import in_written_order, risky_actions
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.deviations import Deviations, Story, StoryTurn
from rasa_rl_policies.evaluation.playback import Playback
from rasa_rl_policies.evaluation.scores import Outcomes
from rasa_rl_policies.stories import turns as plain
from rasa_rl_policies.stories.scripts import Scripts


def evaluate_stories(
    model: Path, stories: Path, dialogues: int, seed: int, error_rate: float = 0.0
) -> dict[str, Any]:
    if not stories.exists():
        raise mistake(stories, (), "no such file or folder. Name the stories with --stories.")
    try:
        playback = Playback(Agent.load(str(model)))
        if not playback.policies:
            raise mistake(model, (), "has no policies. Train it with `rasa train`.")
        deviations = read_deviations(stories, playback.domain, seed)
    except RasaException as error:
        raise mistake(model, (), str(error)) from None
    by_kind = play_kinds(playback, deviations, list(deviations.kinds), dialogues, error_rate)
    return {"policies": playback.policies, "seed": seed, **summarise(by_kind)}


def play_kinds(
    playback: Playback,
    deviations: Deviations,
    kinds: Sequence[str],
    dialogues: int,
    error_rate: float = 0.0,
) -> dict[str, list[tuple[bool, int]]]:
    """By kind, whether each conversation went right, and how many turns were tested."""
    each = math.ceil(dialogues / len(kinds))
    return {
        kind: [
            (went_right, len(conversation.tested))
            for conversation in deviations.sample(kind, each, error_rate)
            if (went_right := playback.play(conversation, deviations.risky)) is not None
        ]
        for kind in kinds
    }


def summarise(by_kind: dict[str, list[tuple[bool, int]]]) -> dict[str, Any]:
    def summary(played: list[tuple[bool, int]]) -> dict[str, Any]:
        success, turns = np.array(played).T
        outcomes = Outcomes(success, turns, reward=2.0 * success - 1)
        return {"dialogues": len(played), "errors": int((1 - success).sum()), **outcomes.summary()}

    everything = [outcome for played in by_kind.values() for outcome in played]
    kinds = {kind: summary(played) for kind, played in by_kind.items() if played}
    return {**summary(everything), "kinds": kinds}


def read_deviations(path: Path, domain: Domain, seed: int) -> Deviations:
    steps = RasaFileImporter(training_data_paths=[str(path)]).get_stories().story_steps
    graph, reader = StoryGraph(steps), EventReader(domain)
    found = []
    trackers = TrainingDataGenerator(graph, domain, augmentation_factor=0).generate()
    for tracker in in_written_order(trackers, graph):
        events = tracker.applied_events()
        turns = tuple(reader.read(events)[0])
        if turns and all(
            turn.steps and (not turn.message or turn.message.intent) for turn in turns
        ):
            story = plain.Story(tracker.sender_id, str(path), tracker.is_rule_tracker, turns)
            found.append((story, _story_turns(story, events)))

    scripts = Scripts([story for story, _ in found])
    rules = [cut for story, cut in found if story.is_rule]
    stories = [(cut, scripts.agree_with(story)) for story, cut in found if not story.is_rule]
    sound = [cut for cut, agreed in stories if agreed]
    contradicted = [cut for cut, agreed in stories if not agreed]
    if not sound:
        raise mistake(path, (), "holds no stories with intents. Name others with --stories.")
    risky = risky_actions([story for story, _ in found], domain, harmless=())
    return Deviations(sound, rules, contradicted, risky, seed)


def _story_turns(story: plain.Story, events: Sequence[Event]) -> Story:
    starts = [place for place, event in enumerate(events) if isinstance(event, UserUttered)]
    # What comes before the first message belongs to the first turn.
    starts = [0, *starts[1:]] if story.turns[0].message else [0, *starts]
    found, question = [], None
    for turn, start, end in zip(story.turns, starts, [*starts[1:], None]):
        found.append(
            StoryTurn(
                events=events[start:end],
                intent=turn.message.intent if turn.message else None,
                has_entities=bool(turn.message and turn.message.entities),
                question=question,
                reply=turn.reply,
                slots=frozenset(
                    name for step in turn.steps for name, _ in step.facts if name != plain.LOOP
                ),
                in_form=bool(plain.active_form(turn.steps[0].facts)),
                leaves_form_open=bool(plain.active_form(turn.steps[-1].facts)),
            )
        )
        question = plain.ending(turn.reply)
    return found
