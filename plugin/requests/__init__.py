"""What is asked of the engine, and how it is sent."""
