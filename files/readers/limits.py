"""What the readers refuse. Each bound is set well above real use."""

MEGABYTE = 1024 * 1024

MAX_DOCUMENT_BYTES = 100 * MEGABYTE
MAX_CHARACTERS = 2_000_000
MAX_PAGES = 10_000
# The XML inside one .docx or .odt, unpacked.
MAX_MARKUP_BYTES = 200 * MEGABYTE

MAX_BATCH_FILES = 5_000
# One zip with all the zips inside it. A corpus comes in larger zips than a batch does.
MAX_ARCHIVE_FILES = 200_000
MAX_UNPACKED_BYTES = 20 * 1024 * MEGABYTE
# Text packs about 3:1 and a sparse .doc about 20:1. Only a zip made to explode goes far beyond.
MAX_EXPANSION = 200
MAX_NESTING = 3

PARSER_CPU_SECONDS = 60
PARSER_WALL_SECONDS = 300
PARSER_MEMORY_BYTES = 3 * 1024 * MEGABYTE
