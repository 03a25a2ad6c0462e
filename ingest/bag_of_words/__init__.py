"""Documents as TF-IDF vectors, which classes and clusters rest on."""
