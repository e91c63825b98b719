"""A project's stories and rules as a story book, with what cannot be learned named."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rasa.shared.constants import UTTER_PREFIX
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.generator import TrackerWithCachedStates, TrainingDataGenerator
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.utils.io import raise_warning

from rasa_rl_policies.components.story_events import EventReader
from rasa_rl_policies.dialogue.mistakes import mistake, suggest
from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.scripts import Scripts
from rasa_rl_policies.stories.turns import LISTEN, Story

_CONTRADICTIONS_NAMED = 20


class _EveryStory(TrainingDataGenerator):
    def _remove_duplicate_story_end_trackers(self, trackers: list[Any]) -> list[Any]:
        """Stories that differ only in their values are the same to Rasa, but not to us."""
        return trackers


def every_story(story_graph: StoryGraph, domain: Domain) -> list[TrackerWithCachedStates]:
    generator = _EveryStory(story_graph, domain, remove_duplicates=False, augmentation_factor=0)
    return in_written_order(generator.generate_story_trackers(), story_graph)


def in_written_order(
    trackers: Iterable[TrackerWithCachedStates], story_graph: StoryGraph
) -> list[TrackerWithCachedStates]:
    written = {step.block_name: place for place, step in enumerate(story_graph.story_steps)}
    return sorted(trackers, key=lambda tracker: written.get(tracker.sender_id.split(" > ")[-1], 0))


def read_book(
    trackers: Iterable[TrackerWithCachedStates],
    domain: Domain,
    harmless: Sequence[str],
    others_read_text: bool,
) -> StoryBook:
    """`others_read_text` says that another policy learns the end-to-end stories."""
    reader, stories = EventReader(domain), []
    for tracker in trackers:
        name, source = tracker.sender_id, tracker.sender_source
        events = tracker.applied_events()
        if any(isinstance(event, UserUttered) and not event.intent_name for event in events):
            problem = f"story '{name}' is end-to-end: a user's turn in it has text but no intent."
            if not (others_read_text or tracker.is_rule_tracker):
                raise mistake(source, (), f"{problem} Give it an intent, or add TEDPolicy.")
            raise_warning(f"{source}: {problem} It is left to the other policies.")
            continue
        turns = tuple(turn for turn in reader.read(events)[0] if turn.steps)
        if turns:
            stories.append(Story(name, source, tracker.is_rule_tracker, turns))
    return StoryBook(stories, risky_actions(stories, domain, harmless))


def warn_of_contradictions(scripts: Scripts) -> None:
    found = scripts.contradictions()
    for followed, other in found[:_CONTRADICTIONS_NAMED]:
        raise_warning(
            f"Stories '{followed.story.name}' ({followed.story.source}) and '{other.story.name}' "
            f"({other.story.source}) contradict each other: after the same turns, the first has "
            f"'{followed.action}' and the second '{other.action}'. The first is followed."
        )
    if len(found) > _CONTRADICTIONS_NAMED:
        raise_warning(f"{len(found) - _CONTRADICTIONS_NAMED} more pairs of stories contradict.")


def risky_actions(stories: Sequence[Story], domain: Domain, harmless: Sequence[str]) -> set[str]:
    known = set(domain.action_names_or_texts)
    for action in harmless:
        if action not in known:
            problem = f"the domain has no action '{action}'. {suggest(action, sorted(known))}"
            raise mistake("config.yml", ["policies", "harmless_actions"], problem)
    used = {step.action: story for story in stories for turn in story.turns for step in turn.steps}
    for action, story in used.items():
        if action not in known:
            problem = f"'{story.name}' uses '{action}', which is not in the domain. Add it there."
            raise mistake(story.source, (), problem)
    spoken = {LISTEN, *domain.action_texts, *harmless}
    return {name for name in used if name not in spoken and not name.startswith(UTTER_PREFIX)}
