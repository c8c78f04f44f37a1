"""The shop's own machines: builds with a menu of choices, which the engine keeps valid."""
