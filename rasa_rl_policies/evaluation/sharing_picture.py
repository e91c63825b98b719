"""A picture of what S2M learned."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from rasa_rl_policies.multitask.slot_sharing import Sharing

_FEWEST_SLOTS = 3


def draw_sharing(sharing: Sharing, path: Path, seed: int) -> bool:
    """The embedding by t-SNE, beside the similarity matrix. False with too little to draw."""
    evidence = np.array(sharing.evidence)
    seen = np.flatnonzero(evidence.diagonal())
    if len(seen) < _FEWEST_SLOTS:
        return False
    names, grid = [sharing.slots[place] for place in seen], np.ix_(seen, seen)
    layout = TSNE(
        perplexity=min(5, len(seen) - 1), init="random", learning_rate=20, random_state=seed % 2**32
    )
    points = dict(zip(names, layout.fit_transform(np.array(sharing.embedding)[seen])))

    with rc_context({"text.usetex": False, "font.size": 8}):
        figure = Figure(figsize=(16, 8), constrained_layout=True)
        embedding, matrix = figure.subplots(1, 2)
        for first, second in sharing.pairs:
            if first in points and second in points:
                embedding.plot(*zip(points[first], points[second]), color="tab:orange", zorder=0)
        embedding.scatter(*zip(*points.values()), s=14)
        for name, point in points.items():
            embedding.annotate(
                name, point, xytext=(3, 3), textcoords="offset points", parse_math=False
            )
        embedding.set(title="Embedding (t-SNE). Lines join slots that share.", xticks=[], yticks=[])

        agreement = np.where(evidence[grid], np.array(sharing.similarity)[grid], np.nan)
        figure.colorbar(matrix.imshow(agreement, vmin=0, vmax=1), shrink=0.7)
        matrix.set_xticks(range(len(names)), names, rotation=90, parse_math=False)
        matrix.set_yticks(range(len(names)), names, parse_math=False)
        matrix.set_title("How often two slots agree. Blank where no dialogue has both.")
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=110, bbox_inches="tight")
    return True
