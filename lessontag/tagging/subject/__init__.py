"""The subject model."""
