"""Recognises endless and worthless URL spaces."""
