"""A first project from a user's tables."""
