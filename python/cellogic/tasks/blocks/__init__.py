"""Block models of a graph, with a required shape or contiguous blocks."""
