"""The graph of a curriculum's points, and what rests on it: similar resources, practice and coverage."""
