"""What a stage is, and the first stages, which all others build on."""
