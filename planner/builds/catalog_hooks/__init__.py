"""What the catalog and its admin ask of saved builds, which they may not import."""
