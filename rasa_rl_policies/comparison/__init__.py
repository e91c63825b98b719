"""`rasa-rl compare`: training configs, playing the same users against each, and the report."""
