"""Chapter > section > point trees: the model, reading them from files, and the built-in ones."""
