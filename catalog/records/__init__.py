"""A record is a part as plain values. These modules load and validate records."""
