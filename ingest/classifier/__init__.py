"""The classifier: learning it in memory, and labelling documents with it."""
