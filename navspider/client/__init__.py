"""What our download handler adds to Twisted's HTTP client: a browser's leniency, and trust roots."""
