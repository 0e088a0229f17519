"""What a text shows on its face, before anyone knows who is who: names, quotations, speakers, definitions."""
