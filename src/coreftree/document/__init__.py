"""The immutable values that every other part passes around."""

from coreftree.document.chains import Chain, Link, Mention
from coreftree.document.document import Document, Frame, Span

__all__ = ["Chain", "Document", "Frame", "Link", "Mention", "Span"]
