"""Tables: everything that turns bytes into frames, and back."""

from seedsort.io.cells import as_text
from seedsort.io.columns import find_column
from seedsort.io.opening import open_table
from seedsort.io.output import atomic_write, check_output
from seedsort.io.table import Table
from seedsort.io.text_column import find_text_column
from seedsort.io.writers import check_table_output, table_writer

__all__ = [
    "Table",
    "as_text",
    "atomic_write",
    "check_output",
    "check_table_output",
    "find_column",
    "find_text_column",
    "open_table",
    "table_writer",
]
