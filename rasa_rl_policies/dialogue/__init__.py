"""Tasks, tables and the state machine that training and serving share."""
