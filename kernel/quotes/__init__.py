"""Quote checking: what counts as the same words, and where they stand in a source."""
