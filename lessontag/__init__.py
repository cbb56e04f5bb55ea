"""Lessontag's core: reading, language, curricula, tagging and the catalogue."""
