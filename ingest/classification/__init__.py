"""The jobs that train, classify and cluster on an index."""
