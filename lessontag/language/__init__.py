"""Text to one analysis, shared by the taggers, the search index and queries."""
