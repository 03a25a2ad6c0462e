"""Editing an index's concept tree: its outline, the outline as a file, previews, applying and undoing."""
