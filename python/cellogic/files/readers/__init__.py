"""One reader per format. Each raises BadInput with a reason that `reading.read` puts after the name of the file."""
