"""The controller that routes turns to tasks, and the team of agents behind it."""
