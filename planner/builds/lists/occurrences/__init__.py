"""Finds each place where a list names a part, and decides which of them go into the build."""
