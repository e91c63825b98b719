"""What a project's stories and rules teach the policies in task mode."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.utils.io import raise_warning

from rasa_rl_policies.components.conversation.history import split_turns
from rasa_rl_policies.components.conversation.replay import Replayer
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.components.story_reading import every_story
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.features import features
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.multitask.controller import Habits, Memory
from rasa_rl_policies.multitask.slot_sharing import FinalState
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.training.lessons import Lesson


def final_states(story_graph: StoryGraph, domain: Domain, task_set: TaskSet) -> list[FinalState]:
    """What the user of each story has said by its end."""
    replayer, found = Replayer(task_set), []
    for tracker in every_story(story_graph, domain):
        state = State(task_set, tracker.sender_id)
        for turn in split_turns(tracker.applied_events()):
            replayer.replay(state, turn)
        said = state.snapshot()["tasks"].items()
        found.append({f"{task}_{k}": v for task, held in said for k, v in held["values"].items()})
    return list(found)


def story_lessons(
    story_graph: StoryGraph, domain: Domain, task_set: TaskSet, habits: Habits
) -> list[Lesson]:
    """Each story's decisions, up to the first turn that could not happen, which is named."""
    replayer, lessons = Replayer(task_set), []
    for tracker in every_story(story_graph, domain):
        story, state = tracker.sender_id, State(task_set, tracker.sender_id, habits)

        def learn(task: Task, belief: Belief, plan: int, story: str = story) -> None:
            lessons.append(Lesson(story, task, belief, plan))

        for number, turn in enumerate(split_turns(tracker.applied_events())):
            problem = replayer.replay(state, turn, learn)
            if problem:
                raise_warning(
                    f"Story '{story}' in {tracker.sender_source}, user turn {number}: {problem}. "
                    "The rest of this story is not learned."
                )
                break
    return _without_contradictions(lessons)


def warn_of_unlearned(team: Team, lessons: Sequence[Lesson]) -> None:
    learned_tasks = {name for network in team.networks for name in network.tasks}
    missed = {
        lesson.story
        for lesson in lessons
        if lesson.task.name in learned_tasks
        and lesson.plan
        != team.decide(team.task_set.index[lesson.task.name], lesson.belief, Memory({}, ONLY, 1))[0]
    }
    for story in sorted(missed):
        raise_warning(f"The trained policy departs from story '{story}'. Raise its 'epochs'.")


def project_replies(
    story_graph: StoryGraph, domain: Domain, task_set: TaskSet
) -> dict[str, list[list[str]]]:
    """By intent, the project's complete one-turn replies, after which we may ask again.

    Policies cannot see each other's predictions, so this is how we know that a rule has ended.
    """
    own_actions = Replayer(task_set).own_actions
    replies: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    unfinished: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for step in story_graph.story_steps:
        turns = split_turns([event for event in step.events if not isinstance(event, list)])
        for turn in turns[1:] if step.start_checkpoints else ():
            intent = (turn.message and turn.message.intent_name) or ""
            theirs = tuple(action for action in turn.actions if action not in own_actions)
            ends_there = turn is turns[-1] and not step.end_checkpoints
            starts_a_form = not set(theirs).isdisjoint(domain.form_names)
            if theirs and not starts_a_form and (ends_there or len(theirs) < len(turn.actions)):
                replies[intent].add(theirs)
            unfinished[intent].update(theirs[:length] for length in range(1, len(theirs)))
    return {
        intent: sorted(map(list, found - unfinished[intent]))
        for intent, found in replies.items()
        if "bye" not in intent
    }


def _without_contradictions(lessons: list[Lesson]) -> list[Lesson]:
    """Of two stories that decide the same situation differently, the later one is followed."""

    def situation(lesson: Lesson) -> tuple[str, bytes]:
        task, belief = lesson.task, lesson.belief
        return task.name, features(task, belief).tobytes() + allowed_plans(task, belief).tobytes()

    last = {situation(lesson): lesson for lesson in lessons}
    kept = []
    for lesson in lessons:
        winner = last[situation(lesson)]
        if winner.plan == lesson.plan:
            kept.append(lesson)
        else:
            raise_warning(
                f"Stories '{lesson.story}' and '{winner.story}' reply differently to the same "
                f"situation in the task '{lesson.task.name}'. The second is followed."
            )
    return kept
