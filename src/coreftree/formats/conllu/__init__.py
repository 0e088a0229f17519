"""CoNLL-U and CorefUD."""

# Documents that release 0.1.0 pickled name this class here.
from coreftree.formats.conllu.reader import ConlluLayout as Layout  # noqa: F401
