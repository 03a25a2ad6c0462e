"""A collection as fitting sees it: its statistics, surface forms and domain model."""
