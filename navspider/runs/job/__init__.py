"""Runs, checkpoints, changes and leases."""
