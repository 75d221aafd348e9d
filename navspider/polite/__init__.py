"""What a site allows, and how fast."""
