"""Clusters: finding them in memory, and placing documents in them."""
