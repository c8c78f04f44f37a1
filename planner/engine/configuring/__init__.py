"""A build with a menu of other parts, and the valid machine that each selection gives."""
