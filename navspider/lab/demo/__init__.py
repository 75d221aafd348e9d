"""Small invented sites, served on loopback, to try the crawler on."""
