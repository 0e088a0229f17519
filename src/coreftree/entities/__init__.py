"""Who and what a text is about: names, types, aliases, defined terms, known entities and chunks."""
