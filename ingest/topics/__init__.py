"""What the collection as a whole is about: its concept tree, its terms, and how well a document fits."""
