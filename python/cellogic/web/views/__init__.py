"""The parts of the page. Users' text goes into labels and props, and never into markup or a string of props."""
