"""The values of facets and their counts, in the results and in the whole collection."""
