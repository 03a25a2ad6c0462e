"""Domain terms and reduced vocabularies."""
