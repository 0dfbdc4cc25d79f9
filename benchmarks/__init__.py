"""The benchmarks that `./run bench` runs, each beside a peer."""
