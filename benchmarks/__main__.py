import argparse
from importlib import import_module

EXPERIMENTS = {
    "example": "train the example's policies with three seeds, and score them on fresh users",
    "handcrafted": "tune the handcrafted policy's thresholds on development users",
}

parser = argparse.ArgumentParser("python -m benchmarks")
names = parser.add_subparsers(dest="name", required=True)
for name, summary in EXPERIMENTS.items():
    names.add_parser(name, help=summary)
import_module(f"benchmarks.{parser.parse_args().name}").run()
