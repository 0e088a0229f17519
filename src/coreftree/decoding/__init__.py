"""Who is who: the one left-to-right pass over a document's mentions, names and quotations."""
