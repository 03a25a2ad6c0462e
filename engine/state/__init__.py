"""What an enrichment keeps in the engine: its model, checkpoints and lease."""
