"""What search needs of the stored model, kept current."""
