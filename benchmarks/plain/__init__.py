"""The peer: the same job, written as a competent programmer first would."""
