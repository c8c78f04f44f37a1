"""How large a quote may be."""

# With six fields to a line, the editor's form stays under Django's limit of 1,000 fields.
MAX_QUOTE_OPTIONS = 8
MAX_OPTION_LINES = 150
MAX_OPTION_UNITS = 10_000
MAX_LINE_TAXES = 4
MAX_QUOTE_FILE_BYTES = 1_000_000
NAME_LENGTH = 200
ADDRESS_LENGTH = 500
REASON_LENGTH = 500
TEXT_LENGTH = 10_000
