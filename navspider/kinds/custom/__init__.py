"""The kinds that users declare in NAVSPIDER_KINDS."""
