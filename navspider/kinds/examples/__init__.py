"""Pages like a few examples."""
