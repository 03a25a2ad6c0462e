"""The concept tree."""
