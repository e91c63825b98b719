"""Where each kind of agent practises."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from itertools import cycle, islice

import numpy as np

from rasa_rl_policies.agents.environment import Environment, Epoch
from rasa_rl_policies.agents.mixture import Mixture
from rasa_rl_policies.agents.options import AgentOptions, DIPOptions, GPSarsaOptions
from rasa_rl_policies.dialogue.limits import PRACTICE_ROWS
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.multitask.carry_over import field_places
from rasa_rl_policies.multitask.layout import DOMAIN_INDEPENDENT, Layout, SlotLayout
from rasa_rl_policies.simulation.environment import TaskEnvironment
from rasa_rl_policies.simulation.generated_tasks import MOST_FIELDS, generated_task
from rasa_rl_policies.simulation.users import World

# A dialogue holds a belief about each task that it could turn to, so it can turn to only a few.
_TASKS_IN_A_GROUP = 8
# An epoch of a domain-independent agent is the same whatever the number of tasks.
_TASKS_IN_AN_EPOCH = 6
DIP_EPOCH = Epoch(dialogues=3600, updates=250, demonstrations=32)
_GP_DIALOGUES = 300  # in an epoch, for each process


def practice_layout(
    tasks: Sequence[Task], options: AgentOptions, places: np.ndarray | None = None
) -> Layout:
    """With room for the slots of generated tasks. `places` are those of `SharedOutputs`."""
    if options.architecture not in DOMAIN_INDEPENDENT:
        return Layout(tasks, places)
    generates = isinstance(options, DIPOptions) and options.generated_share > 0
    return SlotLayout(tasks, MOST_FIELDS * generates)


def practice_environment(
    tasks: Sequence[Task],
    options: AgentOptions,
    world: World,
    n_best: NBest,
    rng: np.random.Generator,
    places: np.ndarray | None = None,
) -> Environment:
    tasks = [_sampled(task, rng) for task in tasks]
    layout = practice_layout(tasks, options, places)
    environment: Environment
    if isinstance(layout, SlotLayout):
        share = options.generated_share if isinstance(options, DIPOptions) else 0
        environment = _in_rotation(layout, share, world, n_best)
    else:
        environment = _in_groups(layout, world, n_best)
    if isinstance(options, GPSarsaOptions):
        members = len(tasks) if options.variant == "committee" else 1
        environment.epoch = Epoch(_GP_DIALOGUES * members, updates=0, demonstrations=0)
    return environment


def _in_groups(layout: Layout, world: World, n_best: NBest) -> Environment:
    count = len(layout.tasks)
    groups = np.array_split(range(count), math.ceil(count / _TASKS_IN_A_GROUP))
    parts = [TaskEnvironment(layout, world, n_best, group.tolist()) for group in groups]
    return Mixture(parts, parts[0].epoch) if len(parts) > 1 else parts[0]


def _in_rotation(
    layout: SlotLayout, generated_share: float, world: World, n_best: NBest
) -> Mixture:
    """Each batch takes the next few tasks, and some that are made up for it."""

    def alone(task: Task, world: World) -> TaskEnvironment:
        return TaskEnvironment(SlotLayout([task], layout.slots), world, n_best)

    def made_up(rng: np.random.Generator) -> TaskEnvironment:
        task = generated_task("generated", rng)
        # Carried values are practised too, for the projects that will reuse the network.
        chance = rng.choice([0, 0.5])
        shared = tuple((slot, slot) for slot in field_places([task]) if rng.random() < chance)
        return alone(task, world._replace(shared=shared))

    own = [alone(task, world) for task in layout.tasks]
    turns, generated = cycle(own), round(generated_share * _TASKS_IN_AN_EPOCH)

    def draw(rng: np.random.Generator) -> list[Environment]:
        chosen = islice(turns, _TASKS_IN_AN_EPOCH - generated)
        return [*map(copy, chosen), *(made_up(rng) for _ in range(generated))]

    return Mixture(own, DIP_EPOCH, draw)


def _sampled(task: Task, rng: np.random.Generator) -> Task:
    """Features name no value, so a sample of a large table teaches what all of it would."""
    if task.table is None or task.table.size <= PRACTICE_ROWS:
        return task
    rows = np.sort(rng.choice(task.table.size, PRACTICE_ROWS, replace=False))
    return task.with_rows(rows.tolist())
