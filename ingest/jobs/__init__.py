"""One run of a command over an index."""
