"""A crawler that learns how a site is laid out and goes straight to the wanted pages."""
