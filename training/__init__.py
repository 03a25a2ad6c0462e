"""Scripts that make the weights in `ingest/data`. Each runs as `python -m training.NAME --corpora DIR`."""
