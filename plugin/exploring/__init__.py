"""Ways on from where a reader is: completions, similar documents, and the collection at a glance."""
