"""How large a quote may be."""

# The editor's form holds one option's lines and requirements. At these limits it stays under
# the setting `DATA_UPLOAD_MAX_NUMBER_FIELDS`.
MAX_QUOTE_OPTIONS = 8
MAX_QUOTE_SYSTEMS = 24
MAX_OPTION_SYSTEMS = 8
MAX_OPTION_LINES = 250
MAX_OPTION_REQUIREMENTS = 100
MAX_EDITED_EQUIPMENT = 50  # lines of an option whose figures for the site sheet have inputs
MAX_SYSTEM_UNITS = 10_000
MAX_LINE_TAXES = 4
MAX_QUOTE_FILE_BYTES = 1_000_000
NAME_LENGTH = 200
ADDRESS_LENGTH = 500
REASON_LENGTH = 500
TEXT_LENGTH = 10_000
