"""Question banks: each question is a member."""
