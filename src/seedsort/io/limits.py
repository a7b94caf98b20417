"""The stated limits. Each is well above real use, and is there so that a refusal comes quickly."""

MB = 1 << 20

MAX_TEXT_LENGTH = 1_000_000  # characters
MAX_CATEGORIES = 1_000
MAX_TOPICS = 2_000

MAX_SEEDS_BYTES = 1 * MB
MAX_SEEDS_DEPTH = 24  # lists and mappings inside one another; a level of `children` takes two
MAX_SEEDS_VALUES = 200_000  # once every alias is expanded
MAX_SEEDS_CHARACTERS = 10_000_000  # likewise

MAX_MODEL_BYTES = 4_096 * MB
MAX_MODEL_HEADER_BYTES = 100_000_000  # the limit of safetensors

MAX_COLUMNS = 16_384
MAX_ROW_BYTES = 32 * MB
MAX_JSON_BYTES = 512 * MB  # one document, which is read whole; JSON Lines has no limit
MAX_JSON_DEPTH = 64

# Real tables shrink 3 to 20 times. A small file may expand as it likes.
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 64 * MB
MAX_UNPACKED_BYTES = 2_048 * MB  # what is held at once: a workbook, or a row group of Parquet
MAX_SHEET_CELLS = 50_000_000

WORKBOOK_ROWS = 1_048_575  # below the header
WORKBOOK_CELL_LENGTH = 32_767


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed)
