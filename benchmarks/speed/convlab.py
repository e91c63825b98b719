"""Simulating and training on MultiWOZ's tables, beside ConvLab-2. Rates are per CPU second."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import SEEDS, data_folder
from benchmarks.multiwoz.convlab import ConvLab, RulePolicy
from benchmarks.multiwoz.project import write_project
from benchmarks.tables import print_table
from rasa_rl_policies.agents.environment import Scores
from rasa_rl_policies.agents.options import for_tasks
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.multitask.layout import Layout
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.environment import TaskEnvironment
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.training.jobs import Job

_THEIR_DIALOGUES, _OUR_DIALOGUES = 300, (2000, 50_000)
_THEIR_EPOCHS, _THEIR_STEPS_AN_EPOCH = 5, 100  # the second is their training script's
_WORLD = World(0.5)


def beside_convlab(data: Path, checkout: Path) -> None:
    """Both sides draw their users' goals, play them against rules and judge the outcome."""
    has_torch, convlab = find_spec("torch") is not None, ConvLab(checkout)
    with TemporaryDirectory() as folder:
        task_set = load_tasks(write_project(data_folder(data, "multiwoz"), Path(folder)))
    theirs = _rate(partial(_their_dialogues, convlab, RulePolicy()))
    rates = [
        (f"Dialogues, {n:,} at once", theirs, _rate(partial(_our_dialogues, task_set, n)))
        for n in _OUR_DIALOGUES
    ]
    if has_torch:
        ours = _rate(lambda: sum(map(_our_steps, task_set.tasks)))
        rates.append(("DQN's training steps", _rate(_their_training()), ours))
    else:
        print("ConvLab-2's DQN needs PyTorch, so its training is left out.")
    rows = [(what, f"{a:,.0f}", f"{b:,.0f}", f"{b / a:,.0f}x") for what, a, b in rates]
    print_table(["Per CPU second", "ConvLab-2", "Ours", "Ratio"], rows)


def _rate(work: Callable[[], float]) -> float:
    start = time.process_time()
    return work() / (time.process_time() - start)


def _their_dialogues(convlab: ConvLab, rules: RulePolicy) -> int:
    goals = convlab.goals(_THEIR_DIALOGUES, SEEDS[0])
    return len([convlab.play(rules, goal, seed) for seed, goal in enumerate(goals)])


def _our_dialogues(task_set: TaskSet, count: int) -> int:
    return len(simulate(task_set.tasks, Team(task_set).decide, count, SEEDS[0]).turns)


def _our_steps(task: Task) -> float:
    """Of a default agent's whole training, the warm-up's steps not counted."""
    epochs: list[Scores] = []
    Job([task], for_tasks("dqn"), SEEDS[0], world=_WORLD).run(epochs.append)
    dialogues = TaskEnvironment(Layout([task]), _WORLD, "nlu").epoch.dialogues
    return dialogues * sum(scores.steps for scores in epochs)


def _their_training() -> Callable[[], int]:
    """Their DQN's loop in one process, with the user, tracker and reward that it trains with."""

    def theirs(module: str, name: str) -> type:
        return getattr(import_module(f"convlab2.{module}"), name)

    import_module("torch").set_num_threads(1)
    agent = theirs("policy.dqn.dqn", "DQN")(is_train=True)
    logging.getLogger().setLevel(logging.WARNING)
    simulator = theirs("policy.rule.multiwoz", "RulePolicy")(character="usr")
    world = theirs("dialog_agent.env", "Environment")(
        None,
        theirs("dialog_agent.agent", "PipelineAgent")(None, None, simulator, None, "user"),
        None,
        theirs("dst.rule.multiwoz", "RuleDST")(),
        theirs("evaluator.multiwoz_eval", "MultiWozEvaluator")(),
    )

    def train() -> int:
        encode, state = agent.vector, world.reset()
        for epoch in range(1, _THEIR_EPOCHS + 1):
            memory = theirs("policy.rlmodule", "Memory")()
            for _ in range(_THEIR_STEPS_AN_EPOCH):
                seen, act = encode.state_vectorize(state).astype("float32"), agent.predict(state)
                state, reward, ended = world.step(act)
                after = encode.state_vectorize(state).astype("float32")
                memory.push(seen, encode.action_vectorize(act), reward, after, not ended)
                state = world.reset() if ended else state
            agent.update_memory(memory)
            agent.update(epoch)
        return _THEIR_EPOCHS * _THEIR_STEPS_AN_EPOCH

    return train
