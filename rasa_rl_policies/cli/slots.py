"""`rasa-rl slots`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from tabulate import tabulate

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.sharing_picture import draw_sharing
from rasa_rl_policies.storage.files import model_file, policy_files
from rasa_rl_policies.storage.sharing import MANIFEST, load_sharing


def run(options: Namespace) -> dict[str, Any]:
    model = model_file(options.model)
    read = policy_files(model, MANIFEST)
    if read is None:
        fix = "Train it with 'slot_sharing: true', or with SlotSharingPolicy."
        raise mistake(model, (), f"shares no slots. {fix}")
    sharing, _ = load_sharing(read, model)
    pairs, declared = [], set(map(tuple, sharing.declared))
    for pair in sharing.pairs:
        first, second = map(sharing.slots.index, pair)
        evidence = sharing.evidence[first][second]
        pairs.append(
            {
                "slots": list(pair),
                "origin": "declared" if pair in declared else "learned",
                "agreement": sharing.similarity[first][second] if evidence else None,
                "dialogues": evidence,
            }
        )
    try:
        drawn = draw_sharing(sharing, options.out, options.seed)
    except (OSError, ValueError) as error:
        raise mistake(options.out, (), f"cannot write the picture: {error}") from None
    return {"pairs": pairs, "picture": str(options.out) if drawn else None}


def as_text(report: dict[str, Any]) -> str:
    rows = [[*p["slots"], p["origin"], p["agreement"], p["dialogues"]] for p in report["pairs"]]
    table = tabulate(rows, ["Slot", "Slot", "Origin", "Agreement", "Dialogues"], tablefmt="github")
    if not report["picture"]:
        return f"{table}\n\nToo few slots have values in the stories or dialogues for a picture."
    return f"{table}\n\nThe embedding and the similarity matrix are drawn in {report['picture']}."
