"""Decides which pages need a browser. It starts none itself."""
