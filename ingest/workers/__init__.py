"""Running the passes of an enrichment on many processes."""
