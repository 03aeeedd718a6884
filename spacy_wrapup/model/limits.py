"""The stated limits on input. Anything past one is refused before work starts on it."""

# spaCy's own default for `nlp.max_length`.
DOCUMENT_CHARACTERS = 1_000_000
# A PDF, DOCX, HTML or EML file, most of which may be pictures; and a DOCX file once unpacked.
FILE_BYTES = 200_000_000
# The XML in a DOCX file, and a web page. A tree takes ten times as much memory.
MARKUP_BYTES = 30_000_000
PDF_PAGES = 2_000
RECORDS_PER_DOCUMENT = 5_000
# One line of JSON Lines: a longest text with every character escaped, and its records.
LINE_BYTES = 32_000_000
# A workbook is a zip file, so a small one can hold a great deal.
WORKBOOK_UNPACKED_BYTES = 2_000_000_000

SCHEMA_BYTES = 1_000_000
RECORD_TYPES = 100
SLOTS_PER_TYPE = 200
VALUES_PER_CLASS = 1_000
# Names, values and keywords in a schema, once its YAML aliases are expanded.
SCHEMA_ITEMS = 200_000
