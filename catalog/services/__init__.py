"""Every write to the catalog, and the history that takes one back."""
