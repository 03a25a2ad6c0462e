"""The fields that `--with` writes."""
