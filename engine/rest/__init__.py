"""Requests to the engine's REST API, and their errors."""
