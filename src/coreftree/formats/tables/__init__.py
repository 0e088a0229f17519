"""Tables: one document a row, which comes back with the results as further columns."""

from functools import partial

from coreftree.formats.format import Format
from coreftree.formats.tables import delimited, xlsx
from coreftree.formats.tables.output import output_row

FORMATS = (
    *(
        Format(
            name, (f".{name}",), "table", read=partial(delimited.cut_documents, format=name),
            pack=partial(delimited.write_rows, format=name), line=output_row,
        )
        for name in ("csv", "tsv")
    ),
    Format(
        "xlsx", (".xlsx",), "table", read_binary=xlsx.cut_documents,
        pack=xlsx.write_rows, line=xlsx.checked_row, check_output=xlsx.check_output,
    ),
)  # fmt: skip
