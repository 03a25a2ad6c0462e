"""Talks to the engine: the connection, scans, safe writes, stored models and the local node."""
