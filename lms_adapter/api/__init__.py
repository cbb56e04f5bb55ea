"""The HTTP API. Routes parse, call one core function and render."""
