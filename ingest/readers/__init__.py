"""Reads documents from the files that people have."""
