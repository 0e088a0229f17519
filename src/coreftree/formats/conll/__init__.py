"""CoNLL-2012."""

# Documents that release 0.1.0 pickled name this class here.
from coreftree.formats.conll.reader import ConllLayout as Layout  # noqa: F401
