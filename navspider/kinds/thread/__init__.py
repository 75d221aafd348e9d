"""A forum's threads."""
