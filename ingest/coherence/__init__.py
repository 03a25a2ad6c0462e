"""How well a document fits its collection."""
