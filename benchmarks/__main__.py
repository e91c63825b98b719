import argparse
from importlib import import_module
from pathlib import Path

EXPERIMENTS = {
    "example": "train the example's policies with three seeds, and score them on fresh users",
    "handcrafted": "tune the handcrafted policy's thresholds on development users",
    "noise": "score the example under misunderstanding, with DRQN and with shared slots",
    "policies": "compare all the policies and TED on the example, through Rasa",
    "stories": "compare story mode with TED on public bots",
}

parser = argparse.ArgumentParser("python -m benchmarks")
names = parser.add_subparsers(dest="name", required=True)
experiments = {name: names.add_parser(name, help=summary) for name, summary in EXPERIMENTS.items()}
experiments["stories"].add_argument("--data", type=Path, required=True, help="a folder of bots")
experiments["stories"].add_argument("--work", type=Path, help="keeps results, to resume from")
experiments["policies"].add_argument("--out", type=Path, default=Path("results/policies"))
options = parser.parse_args()
import_module(f"benchmarks.{options.name}").run(options)
