"""Times Likeness beside the tools one would otherwise use. Run it with `make bench`."""
