"""The page of `cellogic serve`: a front end over the facade. Only `views/`, `routes` and `server` know NiceGUI."""
