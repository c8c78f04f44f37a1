"""Storing and editing a draft, and keeping it in step with its builds and the catalog."""
