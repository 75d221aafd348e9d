"""Trained weights, each with a card."""
