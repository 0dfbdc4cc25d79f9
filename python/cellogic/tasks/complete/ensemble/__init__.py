"""What the other rows say about gaps."""
