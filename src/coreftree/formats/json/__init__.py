"""Formats made of JSON records: coreftree's own, and e2e-coref's."""
