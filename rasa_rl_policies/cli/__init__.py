"""The `rasa-rl` command."""
