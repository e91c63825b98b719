"""Scoring any Rasa model on conversations that stray from its stories."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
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
from rasa_rl_policies.evaluation.ensemble import Ensemble
from rasa_rl_policies.evaluation.playback import Playback
from rasa_rl_policies.evaluation.records import Counts, Record
from rasa_rl_policies.evaluation.scores import Outcomes
from rasa_rl_policies.evaluation.story_trials import play_stories
from rasa_rl_policies.stories import turns as plain
from rasa_rl_policies.stories.scripts import Scripts


def evaluate_stories(
    model: Path, stories: Path, dialogues: int, seed: int, error_rate: float = 0.0
) -> dict[str, Any]:
    ensemble = Ensemble.load(model)
    deviations = read_deviations(stories, ensemble.domain, seed)
    kinds = list(deviations.kinds)
    played = play_stories(Playback(ensemble), deviations, kinds, dialogues, error_rate)
    return {"policies": ensemble.policies, "seed": seed, **summarise(by_kind(played))}


def by_kind(records: Iterable[Record]) -> dict[str, list[Counts]]:
    found = defaultdict(list)
    for record in records:
        found[record.goal].append(record.counts)
    return found


def summarise(kinds: dict[str, list[Counts]]) -> dict[str, Any]:
    def summary(played: list[Counts]) -> dict[str, Any]:
        outcomes = Outcomes(**{name: np.array([c[name] for c in played]) for name in played[0]})
        errors = int((1 - outcomes.success).sum())
        return {"dialogues": len(played), "errors": errors, **outcomes.summary()}

    everything = [counts for played in kinds.values() for counts in played]
    return {**summary(everything), "kinds": {kind: summary(kinds[kind]) for kind in kinds}}


def read_deviations(path: Path, domain: Domain, seed: int) -> Deviations:
    if not path.exists():
        raise mistake(path, (), "no such file or folder. Name the stories with --stories.")
    try:
        steps = RasaFileImporter(training_data_paths=[str(path)]).get_stories().story_steps
    except RasaException as error:
        raise mistake(path, (), str(error)) from None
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
