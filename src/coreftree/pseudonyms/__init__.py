"""Other names in place of the entities' own, wherever those stand."""
