"""Learns classes and clusters, and applies them to documents."""
