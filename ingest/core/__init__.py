"""Arrays, counts and a small network. Imports nothing else of `ingest`."""
