"""The demo: an ice-cream business of our own, and a step for each task."""
