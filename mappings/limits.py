"""The stated limits on input. Each is well above what people bring, and past it input is refused quickly."""

# About four million English words.
DOCUMENT_CHARACTERS = 25_000_000

# A longer run of letters is a hash or encoded data, and is passed over.
TOKEN_CHARACTERS = 64

# Objects and arrays inside one another, in a file or a request.
NESTING = 100

# The body of one request to the service.
REQUEST_BYTES = 25_000_000

# A concept's name and its description, and the steps of its path.
LABEL_CHARACTERS = 200
DESCRIPTION_CHARACTERS = 5_000
TREE_LEVELS = 20

# An outline of some 200,000 concepts.
TREE_FILE_BYTES = 25_000_000
TREE_EDITS = 10_000  # From one file.

# Corrections that are made at once, and the characters of a value in one. A concept's is its path.
CORRECTIONS = 100_000
CORRECTED_CHARACTERS = {"keyphrases": 200, "concepts": TREE_LEVELS * LABEL_CHARACTERS, "labels": 200}

# Unlabelled documents in one review list.
SUGGESTIONS = 2_000

# As many as a spreadsheet can have.
TABLE_COLUMNS = 16_384
SHEET_ROWS = 1_048_576

# Unpacked size over packed size, once a file unpacks to more than one document may hold.
EXPANSION = 200

# Workbooks and SKOS files cannot be streamed, so this bounds their unpacked size.
WHOLE_FILE_BYTES = 500_000_000


# The engine's own: the longest id and index name, and just under its default for the buckets of one reply.
ID_BYTES = 512
INDEX_NAME_BYTES = 255
MOST_BUCKETS = 60_000
