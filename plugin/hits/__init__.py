"""Search hits made ready to show."""
