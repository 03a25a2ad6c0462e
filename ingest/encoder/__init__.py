"""A sentence-transformers model of the user's choice, in place of the word vectors."""
