"""Search time: facets, concepts, classification queries, and the service."""
