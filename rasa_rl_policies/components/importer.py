"""The importer that adds what the tasks need to a project's own domain, NLU data and config."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core.constants import RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.training_data.structures import STORY_START, Checkpoint, RuleStep, StoryGraph
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_rl_policies.components.conversation.replay import Replayer
from rasa_rl_policies.components.inputs import as_rasa_errors, configured_tasks
from rasa_rl_policies.components.task_config import with_tasks
from rasa_rl_policies.dialogue.files.text_files import path_in_config
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.language import responses
from rasa_rl_policies.language.examples import generated_examples
from rasa_rl_policies.language.mentions import all_entities
from rasa_rl_policies.language.phrasebook import example_templates
from rasa_rl_policies.language.tokens import words_of

_FALLBACK_RESPONSE = "utter_default"
_SMALL_TALK = "greet", "thank", "goodbye"


class TaskImporter(RasaFileImporter):
    """What the project wrote wins over what is generated."""

    def __init__(
        self,
        config_file: str | None = None,
        domain_path: str | None = None,
        training_data_paths: list[str] | str | None = None,
        tasks: str | None = None,
    ) -> None:
        super().__init__(config_file, domain_path, training_data_paths)
        if not isinstance(tasks, str):
            with as_rasa_errors():
                problem = "the path of the tasks is missing. Add 'tasks: tasks.yml'."
                raise mistake(config_file, ["importers", "TaskImporter", "tasks"], problem)
        self._tasks_path = path_in_config(config_file, tasks)
        self._task_set = configured_tasks(self._tasks_path, type(self).__name__)
        self._intents = self._task_set.intent_names

    def get_config(self) -> dict[str, Any]:
        with as_rasa_errors():
            config = super().get_config()
            return with_tasks(
                config, self.config_file, self._tasks_path, self._task_set, self._has_other_stories
            )

    def get_domain(self) -> Domain:
        return self._domain

    def get_nlu_data(self, language: str | None = "en") -> TrainingData:
        examples = generated_examples(self._task_set)
        templates = example_templates(self._task_set)
        examples |= dict.fromkeys(templates["nonsense"], DEFAULT_NLU_FALLBACK_INTENT_NAME)
        for intent in self._small_talk:
            examples |= dict.fromkeys(templates[intent], intent)
        generated = [
            Message.build(text, intent)
            for text, intent in examples.items()
            if words_of(text) not in self._project_intents_by_text
        ]
        return self._project_nlu.merge(TrainingData(generated))

    def get_stories(self, exclusion_percentage: int | None = None) -> StoryGraph:
        small_talk = [
            _rule(f"reply to {intent}", [intent], [f"utter_{intent}"], reachable=True)
            for intent in self._small_talk
        ]
        # Rasa warns of each name that no story uses. Nothing leads to this rule, so none learns it.
        actions = [*responses.all_responses(self._task_set), _FALLBACK_RESPONSE]
        names = _rule("names that the tasks use", self._intents, actions, reachable=False)
        return super().get_stories(exclusion_percentage).merge(StoryGraph([*small_talk, names]))

    def _has_other_stories(self) -> bool:
        """Whether a story has an action that is neither the tasks' nor a rule's."""
        known = set(Replayer(self._task_set).own_actions)
        in_stories: set[str] = set()
        for step in self.get_stories().story_steps:
            actions = (e.action_name for e in step.events if isinstance(e, ActionExecuted))
            (known if isinstance(step, RuleStep) else in_stories).update(actions)
        return not in_stories <= known

    @cached_property
    def _project_domain(self) -> Domain:
        exists = self._domain_path and Path(self._domain_path).exists()
        return super().get_domain() if exists else Domain.empty()

    @cached_property
    def _project_nlu(self) -> TrainingData:
        return super().get_nlu_data()

    @cached_property
    def _project_intents_by_text(self) -> dict[tuple[str, ...], str]:
        examples = self._project_nlu.intent_examples
        found = {words_of(example.get("text")): example.get("intent") for example in examples}
        for act, word in (("affirm", "yes"), ("deny", "no")):
            theirs = found.get((word,))
            if theirs not in (None, getattr(self._task_set.intents, act)):
                problem = f"the project's NLU data gives '{word}' the intent '{theirs}'."
                fix = f"Add 'intents: {{{act}: {theirs}}}', so that the tasks understand it."
                with as_rasa_errors():
                    raise mistake(self._tasks_path, ["intents", act], f"{problem} {fix}")
        return found

    @cached_property
    def _small_talk(self) -> list[str]:
        """The greetings, thanks and goodbyes that the project does not have already."""
        taken = {*self._project_domain.intents, *self._project_nlu.intents, *self._intents}
        return [
            intent
            for intent, examples in example_templates(self._task_set).items()
            if intent in _SMALL_TALK and intent not in taken
            if examples and words_of(examples[0]) not in self._project_intents_by_text
        ]

    @cached_property
    def _domain(self) -> Domain:
        task_set, project = self._task_set, self._project_domain
        entities = all_entities(task_set)
        texts = responses.all_responses(task_set)
        for name in _FALLBACK_RESPONSE, *(f"utter_{intent}" for intent in self._small_talk):
            texts[name] = responses.plain_response(task_set, name)
        generated = {
            # Only our intents show the entities to other policies, which never trained on them.
            "intents": [
                {
                    intent: {
                        "use_entities": entities * (intent in self._intents),
                        "ignore_entities": [],
                    }
                }
                for intent in (*self._intents, *self._small_talk)
                if intent not in project.intents
            ],
            "entities": [
                {entity: {"influence_conversation": False}}
                for entity in entities
                if entity not in project.entities
            ],
            "slots": {
                slot: {"type": "any", "mappings": [{"type": "custom"}]}
                for slot in responses.all_slots(task_set)
                if slot not in {slot.name for slot in project.slots}
            },
            "responses": {
                name: [{"text": text} for text in variants]
                for name, variants in texts.items()
                if name not in project.responses
            },
            "actions": sorted(
                {action for task in task_set.tasks for action in task.spec.actions}
                - set(project.user_actions)
            ),
        }
        return project.merge(Domain.from_dict(generated))


def _rule(name: str, intents: list[str], actions: list[str], reachable: bool) -> RuleStep:
    rule = RuleStep(name, [Checkpoint(STORY_START)] if reachable else [], source_name="tasks")
    if reachable:
        rule.add_event(ActionExecuted(RULE_SNIPPET_ACTION_NAME))
    for intent in intents:
        rule.add_event(UserUttered(intent={"name": intent, "confidence": 1.0}))
    for action in actions:
        rule.add_event(ActionExecuted(action))
    return rule
