"""Reads a page's fields: one module per field or record kind."""
