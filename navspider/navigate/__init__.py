"""Which link to follow next, and when to stop."""
