"""How large a document may be. Input past these limits is refused before any costly work."""

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 4_000_000
MAX_NESTING = 1_000
"""Mentions, phrases or names that are open at once."""
MAX_FILE_BYTES = 200_000_000
"""A file that is held whole: PDF, DOCX, XLSX or a mail with its attachments."""
MAX_UNPACKED_BYTES = 500_000_000
MAX_PACKING = 100
"""How many times its own size a DOCX or XLSX file may unpack to."""
MAX_PAGES = 10_000
