"""Which entities of different documents are one. A document's own chains are never changed here."""
