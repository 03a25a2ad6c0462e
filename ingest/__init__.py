"""Turns text into fields, in memory or on workers beside an engine."""
