"""The Rasa adapter. No other part of the package imports Rasa."""
