"""The audience age model."""
