"""The two imports under Curricula. Each is previewed, then confirmed, and the browser sends its file both times."""
