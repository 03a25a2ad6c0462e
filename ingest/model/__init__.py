"""The list of stages, and fitting, storing and describing by running it."""
