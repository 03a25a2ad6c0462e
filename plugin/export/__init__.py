"""The concept tree in formats that other programs read."""
