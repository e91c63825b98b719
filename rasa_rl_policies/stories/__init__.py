"""Story mode: what a project's stories say, and where a conversation stands in them."""
