"""Runs first in each test worker, and in each process that a test starts."""

import gc

# At the default of 700, collecting garbage takes a quarter of the time to import Rasa.
gc.set_threshold(100_000)
