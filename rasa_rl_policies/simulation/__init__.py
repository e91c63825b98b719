"""Simulated users, played in batches."""
