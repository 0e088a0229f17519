"""Edits that put names in the place of mentions."""
