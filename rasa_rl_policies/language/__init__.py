"""English in and out: from messages to acts, and from plans to responses."""
