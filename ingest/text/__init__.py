"""Turns text into arrays: cleaning, tokens, tags and candidate phrases."""
