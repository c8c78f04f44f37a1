"""Finds a list's tables, headings and labels, and gives each line's words as an entry."""
