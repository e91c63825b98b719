"""Training story mode's agent."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.agents.kinds import fresh_weights, train_agent
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.options import NetworkOptions
from rasa_rl_policies.simulation.story_environment import StoryEnvironment
from rasa_rl_policies.stories.agent import StoryAgent
from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.encoding import Encoding
from rasa_rl_policies.training.progress import Progress, Trainee


def train_story_agent(
    book: StoryBook,
    options: NetworkOptions,
    seed: int,
    deviations: bool = True,
    base: StoryAgent | None = None,
    log_folder: str | None = None,
) -> StoryAgent:
    """`base` is the agent to fine-tune."""
    rng = np.random.default_rng(seed)
    # The stories hold every update in check here, so PPO needs no slower pace than DQN.
    rate = options.learning_rate or NetworkOptions.usual_learning_rate
    options = options.copy(update={"learning_rate": rate})
    environment = StoryEnvironment(book, deviations)
    encoding = environment.encoding
    weights = None
    if base:
        weights = _carried_over(base, encoding, fresh_weights(environment, options, rng))
    if environment.has_choices:
        shown = environment.demonstrations() if options.use_stories else None
        with Progress([Trainee("stories", options.epochs)], log_folder) as progress:
            weights = train_agent(
                environment,
                options,
                rng,
                shown,
                weights,
                lambda scores, _: progress.note(0, scores),
            )
    weights = weights or fresh_weights(environment, options, rng)
    return StoryAgent(book, encoding, weights, options.architecture == "recurrent")


def _carried_over(base: StoryAgent, encoding: Encoding, fresh: Weights) -> Weights:
    """The base's weights for the cues and moves that it knew, and fresh ones for the rest."""
    weights = [array.copy() for array in base.weights]
    cues = [cue for cue in base.encoding.cues if encoding.places([cue])]
    weights[0] = np.resize(fresh[0], (len(fresh[0]), weights[0].shape[1]))
    weights[0][encoding.places(cues)] = base.weights[0][base.encoding.places(cues)]

    moves = [move for move in base.encoding.moves if move in encoding.move_places]
    new, old = ([0, *(e.move_places[m] + 1 for m in moves)] for e in (encoding, base.encoding))
    for layer in -2, -1:  # output 0 is the state's value
        known = weights[layer]
        weights[layer] = np.zeros((*known.shape[:-1], len(fresh[-1])), dtype=np.float32)
        weights[layer][..., new] = known[..., old]
    return weights
