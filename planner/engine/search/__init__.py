"""The one search for parts, which fixes, "Make it valid" and the advisor share."""
