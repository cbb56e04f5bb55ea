"""Bytes to documents of located passages. One module a format family."""
