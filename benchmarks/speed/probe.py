"""A policy's own share of loading and of turns. A script, so that nothing is warm."""

from __future__ import annotations

import asyncio
import functools
import json
import sys
import time
from pathlib import Path
from statistics import fmean, median
from typing import Any

import rasa_rl_policies
from rasa_rl_policies.evaluation.quiet import quiet_rasa

_LATE_TURNS = slice(93, 107)


def probe(model: Path, policy: str, errands: list[list[str]]) -> dict[str, float]:
    """Each errand is a conversation. Then all are run together into a long one."""
    from rasa.core.policies.ted_policy import TEDPolicy

    from rasa_rl_policies.evaluation.trials import Trials

    component = TEDPolicy if policy == "TEDPolicy" else getattr(rasa_rl_policies, policy)
    loads, bids = _timed(component, "load"), _timed(component, "predict_action_probabilities")
    trials = Trials(model, Path("data"))

    async def shares(sender: str, messages: list[str]) -> list[float]:
        seconds = []
        for message in messages:
            bids.clear()
            await trials.ensemble.agent.handle_text(message, sender_id=sender)
            seconds.append(sum(bids))
        return seconds

    short = [asyncio.run(shares(str(n), errand)) for n, errand in enumerate(errands)]
    joined = [message for errand in errands for message in errand]
    found = {
        "load": loads[0],
        "turn": median(share for errand in short[1:] for share in errand),  # the first warms up
        "late_turn": median(asyncio.run(shares("long", joined[: _LATE_TURNS.stop]))[_LATE_TURNS]),
    }
    if trials.team is None:
        found["held_out"] = fmean(trials.test_actions(Path("held_out.yml")))
    return found


def _timed(component: type, method: str) -> list[float]:
    original, seconds = getattr(component, method), []

    @functools.wraps(original)
    def timed(*arguments: Any, **named: Any) -> Any:
        start = time.perf_counter()
        result = original(*arguments, **named)
        seconds.append(time.perf_counter() - start)
        return result

    setattr(component, method, timed)
    return seconds


if __name__ == "__main__":
    with quiet_rasa():
        result = probe(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
    print(f"\n{json.dumps(result)}")
