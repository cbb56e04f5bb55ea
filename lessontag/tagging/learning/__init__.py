"""Learning from a school's own labels, on top of the shipped models."""
