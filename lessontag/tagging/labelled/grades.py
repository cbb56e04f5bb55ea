"""A labelled table's classes and ages are read as a curriculum's are."""

from lessontag.curriculum.grades import audience_of, read_grade, read_years

__all__ = ["audience_of", "read_grade", "read_years"]
