"""`patterns`: clusters that are each a short rule."""
