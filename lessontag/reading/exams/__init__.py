"""Telling an exam paper from other documents, and splitting it into its questions."""
