"""Downloaded programs and data, and the cache that holds them."""
