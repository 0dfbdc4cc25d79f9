"""What `./run bench` is made of: finding jobs, running each apart from the others, and reporting."""
