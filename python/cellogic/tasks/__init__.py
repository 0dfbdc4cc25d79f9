"""One package per verb: sketch -> problem -> model -> cells."""
