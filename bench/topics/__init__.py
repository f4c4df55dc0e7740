"""One module a topic. Each has a `run()` that prints its tables."""
