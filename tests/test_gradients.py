"""The gradients and Adam, against TensorFlow's and against finite differences."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_rl_policies.agents.adam import Adam
from rasa_rl_policies.agents.environment import Demonstrations, Steps
from rasa_rl_policies.agents.network import initial_weights, q_network, q_values
from rasa_rl_policies.agents.options import DRQNOptions
from rasa_rl_policies.agents.policy_learning import entropy_slope, imitation_slope, log_chances
from rasa_rl_policies.agents.recurrent import (
    CELLS,
    LSTM,
    MEMORY_WIDTH,
    Unrolled,
    initial_recurrent_weights,
    recurrent_step,
    recurrent_values,
)
from rasa_rl_policies.agents.recurrent_learning import RecurrentQLearner
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.agents.slotwise import SlotShape, initial_slotwise_weights, slotwise_network

seeds = given(st.integers(0, 1000))


def shaken(weights, rng):
    return [array + rng.normal(0, 0.1, array.shape) for array in weights]


def assert_are_gradients(gradients, loss, weights, rng):
    for place, gradient in enumerate(gradients):
        nudge = 1e-6 * rng.normal(size=weights[place].shape)
        up, down = (
            loss([w + sign * nudge if n == place else w for n, w in enumerate(weights)])
            for sign in (1, -1)
        )
        assert (gradient * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-3, abs=1e-11)


@pytest.mark.parametrize("kind", ["dense", "sparse", "slotwise"])
@settings(max_examples=10)
@seeds
def test_a_network_carries_any_slope_back(kind, seed):
    rng, network = np.random.default_rng(seed), q_network
    weights, features = initial_weights(10, [6, 5], 4, rng), rng.random((7, 10))
    if kind == "sparse":
        features = rng.integers(10, size=(7, 4), dtype=np.int32)
    if kind == "slotwise":
        network = slotwise_network
        weights = initial_slotwise_weights(SlotShape(4, 2, 2, 3), [6], rng)
    weights = shaken(weights, rng)
    scores, gradients = network(weights, features)
    slope = rng.normal(size=scores.shape)
    assert_are_gradients(
        gradients(slope), lambda w: (network(w, features).scores * slope).sum(), weights, rng
    )


@settings(max_examples=10)
@seeds
def test_the_recurrent_learner_descends_its_dialogues_squared_errors(seed):
    rng = np.random.default_rng(seed)
    weights, replay = shaken(initial_recurrent_weights(5, [8, 8], 3, rng), rng), Replay(10)
    features, action, reward = rng.random((6, 5)), rng.integers(3, size=6), rng.normal(size=6)
    ended = np.isin(np.arange(6), [3, 5])
    replay.add(Steps(features, np.ones((6, 3), bool), action, action, reward, ended))

    def q_of(weights):
        return np.vstack([recurrent_values(weights, part) for part in np.split(features, [4])])

    target = reward + 0.5 * np.roll(q_of(weights).max(axis=1), -1) * ~ended
    places = np.array([[0, 1, 2, 3, 3, 3], [4, 5, 5, 5, 5, 5]]).T
    learner = RecurrentQLearner(weights, DRQNOptions(gamma=0.5))
    assert_are_gradients(
        learner._gradients(replay, places, None, weights),
        lambda w: ((q_of(w)[np.arange(6), action] - target) ** 2).mean() / 2,
        weights,
        rng,
    )


def test_the_lstm_is_tensorflows_whether_stepped_or_unrolled():
    rng = np.random.default_rng(0)
    weights = initial_recurrent_weights(5, [8, 8], 3, rng)
    features = rng.normal(size=(4, 2, 5)).astype(np.float32)
    (matrix, bias), memory = weights[LSTM], np.zeros((2, MEMORY_WIDTH), np.float32)
    expected = tf.raw_ops.BlockLSTM(
        **dict.fromkeys(["cs_prev", "h_prev"], memory[:, :CELLS]),
        **dict.fromkeys(["wci", "wcf", "wco"], memory[0, :CELLS]),
        x=np.maximum(features @ weights[0] + weights[1], 0),
        w=matrix,
        b=bias,
        seq_len_max=4,
        cell_clip=-1,
    ).h.numpy()
    unrolled = Unrolled(weights, features, memory).output[:, -CELLS:]
    assert unrolled == pytest.approx(expected.reshape(-1, CELLS), abs=1e-5)
    for step, output in zip(features, expected):
        _, memory = recurrent_step(weights, step, memory)
        assert memory[:, CELLS:] == pytest.approx(output, abs=1e-5)


def test_listed_features_act_as_ones_among_zeros():
    weights = initial_weights(5, [4], 3, np.random.default_rng(0))
    listed, spread = np.int32([[2, 4, 0], [0, 0, 0]]), np.float32([[0, 0, 1, 0, 1], [0] * 5])
    assert q_values(weights, listed) == pytest.approx(q_values(weights, spread), abs=1e-6)


def test_the_policy_slopes_are_those_of_cross_entropy_and_entropy():
    rng = np.random.default_rng(0)
    allowed = np.array([[True, True, False], [True, True, True]])
    logits = tf.Variable(log_chances(rng.normal(size=(2, 3)), allowed))
    wanted = 0.9 * np.eye(3)[[0, 2]] + 0.1 * allowed / [[2], [3]]
    with tf.GradientTape(persistent=True) as tape:
        logs = tf.nn.log_softmax(logits)
        losses = [-tf.reduce_sum(chances * logs) / 2 for chances in (wanted, tf.exp(logs))]
    shown = Demonstrations(None, allowed, [0, 2])
    slopes = imitation_slope(logs.numpy(), shown, 0.1), entropy_slope(logs.numpy())
    for slope, loss in zip(slopes, losses):
        assert slope == pytest.approx(tape.gradient(loss, logits).numpy())


def test_adam_steps_as_keras_does():
    rng = np.random.default_rng(0)
    ours = Adam(initial_weights(3, [], 2, rng))
    theirs = [tf.Variable(array.copy()) for array in ours.weights]
    keras = tf.keras.optimizers.legacy.Adam(0.01)
    for _ in range(120):
        gradients = [rng.normal(size=array.shape).astype(np.float32) for array in ours.weights]
        ours.step(gradients, 0.01)
        keras.apply_gradients(zip(gradients, theirs))
    for own, other in zip(ours.weights, theirs):
        assert own == pytest.approx(other.numpy(), abs=1e-5)
