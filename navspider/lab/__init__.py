"""Records, replays, trains and evaluates. The only importer of torch."""
