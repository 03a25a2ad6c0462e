"""Scripts that make the weights in `ingest/data`. `docs/licences.md` says how to run them."""
