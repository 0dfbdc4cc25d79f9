"""What `communities` and `blocks` share: reading a graph, and answering with a cluster for each node."""
