"""Writing fields safely, in place or into a copy."""
