"""A chain of learned steps, which is saved and replayed as one model."""
