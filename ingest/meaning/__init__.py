"""Documents as vectors of their meaning, and groups of such vectors."""
