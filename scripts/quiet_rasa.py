"""Runs whenever the checkout's .venv starts: no telemetry, and no third-party noise."""

import os
import warnings

os.environ.setdefault("RASA_TELEMETRY_ENABLED", "false")
os.environ.setdefault("SQLALCHEMY_SILENCE_UBER_WARNING", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

_show = warnings.showwarning


def _show_unless_deprecation(message: object, category: type[Warning], *details: object) -> None:
    if not issubclass(category, DeprecationWarning):
        _show(message, category, *details)


# A filter would not last: importing Sanic turns these warnings back on.
warnings.showwarning = _show_unless_deprecation
