"""Scores for trained models and their controls."""
