"""A record is a part as plain values. These modules load, validate and merge records."""
