"""Gives each thing one id, whichever of its URLs shows it."""
