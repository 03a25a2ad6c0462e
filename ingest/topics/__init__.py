"""What the collection as a whole is about: its concept tree, and how well a document fits it."""
