"""Edits that clear a build's findings. Only those that pass a full check are offered."""
