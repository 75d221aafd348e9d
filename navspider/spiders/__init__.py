"""The navigator spider."""
