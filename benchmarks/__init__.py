"""Lessontag's speed beside a plain pipeline: `python -m benchmarks CORPORA [section ...]`."""
