"""S2M for bots that forms or TED drive.

Just before a form or an `utter_ask_<slot>`, the policy fills shared slots and says so. It then
takes that note out of the history, so that the other policies go on as their stories do.
"""

from __future__ import annotations

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.graph_components.providers.forms_provider import Forms
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME, DEFAULT_SLOT_NAMES
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActionReverted, Event, SlotSet
from rasa.shared.core.generator import TrainingDataGenerator
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.utils.io import raise_warning

from rasa_rl_policies.components.inputs import as_rasa_errors, sharing_fingerprint, stored
from rasa_rl_policies.components.options import SlotSharingOptions
from rasa_rl_policies.components.quirks import applied_events, fit_for_a_response, form_has_the_turn
from rasa_rl_policies.components.said_values import CARRIED_KEY, said_values
from rasa_rl_policies.components.story_events import EventReader, LatestReader
from rasa_rl_policies.components.story_reading import every_story
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.language.grammar import listing
from rasa_rl_policies.multitask.slot_sharing import learn_sharing
from rasa_rl_policies.storage.sharing import load_sharing, save_sharing
from rasa_rl_policies.stories.turns import Turn, ending
from rasa_rl_policies.training.fingerprint import code_fingerprint

logger = logging.getLogger(__name__)

NOTE, NOTE_SLOT = "utter_carried_over", "carried_over"
_ASK = "utter_ask_"
_NOTE_TO_ADD = f"""SlotSharingPolicy shows what it carries over. Add this to the domain:
slots:
  {NOTE_SLOT}: {{type: any, mappings: [type: custom]}}
responses:
  {NOTE}:
    - text: "As before, I'm assuming {{{NOTE_SLOT}}}. Tell me if that's different.\""""


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class SlotSharingPolicy(Policy):
    _pairs: Sequence[tuple[str, str]] = ()
    _questions: dict[str, str]  # the form or question that comes next, by `_moments`
    _reader: LatestReader

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return SlotSharingOptions.parse_obj({}).dict()

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        given = {
            key: value for key, value in config.items() if key in SlotSharingOptions.__fields__
        }
        return code_fingerprint() + sharing_fingerprint(_options(given))

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> SlotSharingPolicy:
        policy = cls(config, model_storage, resource, execution_context)
        sharing, extras = stored(load_sharing, model_storage, resource)
        policy._pairs, policy._questions = sharing.pairs, extras["questions"]
        policy._reader = LatestReader()
        return policy

    def train(
        self, story_graph: StoryGraph, domain: Domain, forms: Forms, **kwargs: Any
    ) -> Resource:
        names = {slot.name for slot in domain.slots} - DEFAULT_SLOT_NAMES
        owners = {name: name.partition("_")[0] for name in names - {NOTE_SLOT}}
        for form, settings in forms.data.items():
            owners |= dict.fromkeys(settings.get("required_slots", ()), form)
        stories = every_story(story_graph, domain)
        states = [
            {e.key: e.value for e in story.events if isinstance(e, SlotSet) and e.value is not None}
            for story in stories
        ]
        with as_rasa_errors():
            if NOTE_SLOT not in names or NOTE not in domain.responses:
                raise mistake("domain.yml", (), _NOTE_TO_ADD)
            sharing = learn_sharing(owners, states, _options(self.config), "config.yml")
        if not sharing.pairs:
            raise_warning(
                "SlotSharingPolicy found no slots to share. Give it 'share' or 'dialogues'."
            )
        rules = TrainingDataGenerator(story_graph, domain)._generate_rule_trackers()
        with self._model_storage.write_to(self._resource) as folder:
            save_sharing(sharing, folder, questions=_questions([*stories, *rules], domain))
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        events = applied_events(tracker)
        last = next((e for e in reversed(events) if isinstance(e, ActionExecuted)), None)
        if last and CARRIED_KEY in last.metadata:
            # Other policies pass over action_unlikely_intent, but a form's rule would not.
            form = last.metadata[CARRIED_KEY]["form"]
            return self._bid(form or ACTION_UNLIKELY_INTENT_NAME, domain, [ActionReverted()])

        reader = self._reader.of(domain)
        turns = () if form_has_the_turn(tracker) else reader.read(events, latest=2)[0]
        found = (self._questions.get(key) for key in _moments(turns)) if turns else ()
        question = next(filter(None, found), None)
        carried = self._carried(question, tracker, events, domain) if question else {}
        if not carried:
            return self._prediction(self._default_predictions(domain))
        logger.debug(f"Carrying over {sorted(carried)} before '{question}'.")
        note = listing([f"{slot.replace('_', ' ')} {value}" for slot, value in carried.items()])
        slots = carried | {NOTE_SLOT: fit_for_a_response(note)}
        return self._bid(
            NOTE,
            domain,
            [SlotSet(slot, value, metadata={CARRIED_KEY: True}) for slot, value in slots.items()],
            {CARRIED_KEY: {"form": question if question in domain.forms else None}},
        )

    def _carried(
        self, question: str, tracker: DialogueStateTracker, events: list[Event], domain: Domain
    ) -> dict[str, Any]:
        is_form = question in domain.forms
        wanted = domain.required_slots_for_form(question) if is_form else [question[len(_ASK) :]]
        missing = [slot for slot in wanted if tracker.slots[slot].value is None]
        pairs = {ends for pair in self._pairs for ends in (pair, pair[::-1])}
        said = said_values(events, domain).items()
        carried = {
            slot: value for slot in missing for source, value in said if (source, slot) in pairs
        }
        if is_form and carried and len(carried) == len(missing):
            carried.popitem()  # or the form would submit before the user could object
        return carried

    def _bid(
        self, action: str, domain: Domain, events: list[Any], metadata: dict[str, Any] | None = None
    ) -> PolicyPrediction:
        probabilities = self._default_predictions(domain)
        probabilities[domain.index_for_action(action)] = 1.0
        return self._prediction(probabilities, optional_events=events, action_metadata=metadata)


def _options(config: dict[str, Any]) -> SlotSharingOptions:
    with as_rasa_errors():
        return SlotSharingOptions.read(config, "config.yml", ["policies", "SlotSharingPolicy"])


def _moments(turns: Sequence[Turn]) -> Iterator[str]:
    """Keys for the point that the last turn has reached: after its question, and as an opening."""
    message, reply = turns[-1].message, turns[-1].reply
    for question in [ending(turn.reply) for turn in turns[-2:-1]] + [None] if message else ():
        yield json.dumps([question, message and message.intent, reply])


def _questions(trackers: Sequence[DialogueStateTracker], domain: Domain) -> dict[str, str]:
    """A form counts only where nothing else ever comes next, since the policy then starts it."""
    reader, following = EventReader(domain), defaultdict(set)
    for tracker in trackers:
        turns = reader.read(tracker.applied_events())[0]
        for number, turn in enumerate(turns):
            for place, step in enumerate(turn.steps if turn.message else ()):
                so_far = [*turns[:number][-1:], turn._replace(steps=turn.steps[:place])]
                following[next(_moments(so_far))].add(step.action)
    asks = {_ASK + slot.name for slot in domain.slots}
    found = {}
    for moment, actions in following.items():
        candidates = actions & asks or (actions & set(domain.forms) if len(actions) == 1 else set())
        if len(candidates) == 1:
            found[moment] = candidates.pop()
    return found
