"""Celery workers and the sweeper: thin processes around the core."""
