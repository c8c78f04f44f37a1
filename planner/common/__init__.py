"""Plumbing that every layer may use. It knows nothing of parts, builds or quotes."""
