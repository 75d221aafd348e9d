"""The navspider command."""
