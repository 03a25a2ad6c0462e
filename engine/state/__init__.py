"""What an enrichment keeps in the engine: its model, edits, checkpoints and lease."""
