"""Tables that live in a database."""
