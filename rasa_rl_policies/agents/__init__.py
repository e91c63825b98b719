"""Agents that choose among masked actions, and how they learn."""
