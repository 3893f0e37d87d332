"""Finding out how a function is meant to be called, and how its result is to be read."""
