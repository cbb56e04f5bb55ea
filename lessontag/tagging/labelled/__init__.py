"""Labelled files as teachers make them, read into records."""
