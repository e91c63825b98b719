import argparse
from importlib import import_module
from pathlib import Path

from rasa_rl_policies.dialogue.mistakes import InputError

EXPERIMENTS = {
    "cambridge": "repeat Papangelis and Stylianou's experiment with DIP and GP-SARSA",
    "dip": "score DIP on the example, and on tables that it never saw",
    "handcrafted": "tune the handcrafted policy's thresholds on development users",
    "large_tables": "time training and turns on up to a million rows; needs PostgreSQL",
    "movie": "repeat Nishimoto's studies on TC-Bot's movie-ticket task",
    "multiwoz": "score the policies with ConvLab-2's user, and the NLU on people's sentences",
    "noise": "score the example under misunderstanding, with DRQN and with shared slots",
    "policies": "compare all the policies and TED on the example, through Rasa",
    "serving": "kill Rasa amid 200 bookings over REST; needs PostgreSQL and Redis",
    "speed": "time training, loading, turns and commands, beside TED and ConvLab-2",
    "stories": "compare story mode with TED on public bots",
}

parser = argparse.ArgumentParser("python -m benchmarks")
names = parser.add_subparsers(dest="name", required=True)
experiments = {name: names.add_parser(name, help=summary) for name, summary in EXPERIMENTS.items()}
experiments["stories"].add_argument("--data", type=Path, required=True, help="a folder of bots")
experiments["stories"].add_argument("--work", type=Path, help="keeps results, to resume from")
experiments["policies"].add_argument("--out", type=Path, default=Path("results/policies"))
for name in "cambridge", "dip", "movie", "multiwoz":
    experiments[name].add_argument("--data", type=Path, required=True, help="the public data")
experiments["movie"].add_argument("--out", type=Path, default=Path("results/movie.png"))
for name in "multiwoz", "speed":
    experiments[name].add_argument("--convlab", type=Path, help="a checkout of ConvLab-2")
for name in "multiwoz", "policies":
    experiments[name].add_argument("--systems", nargs="*", help="only these (default: all)")
experiments["speed"].add_argument("--data", type=Path, help="the public data, for --convlab")
_PARTS = ["example", "stories", "tasks"]
experiments["speed"].add_argument("--parts", nargs="*", default=_PARTS, choices=_PARTS)
options = parser.parse_args()
try:
    import_module(f"benchmarks.{options.name}").run(options)
except InputError as error:
    parser.exit(1, f"{error}\n")
