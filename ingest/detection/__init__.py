"""Which language each document is in."""
