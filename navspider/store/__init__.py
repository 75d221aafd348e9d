"""One storage interface, with SQLite and MongoDB behind it."""
