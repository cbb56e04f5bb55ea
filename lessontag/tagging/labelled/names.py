"""A labelled table's names are read as a curriculum's are."""

from lessontag.curriculum.names import Named, read_name

__all__ = ["Named", "read_name"]
