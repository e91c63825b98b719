"""Turning tasks and stories into trained networks."""
