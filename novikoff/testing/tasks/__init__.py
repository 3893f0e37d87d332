"""One task for each kind of function: its problems, and how a result is judged."""
