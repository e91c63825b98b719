"""One turn of task mode: from a tracker to the actions of the reply."""
