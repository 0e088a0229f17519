"""Files of prose, without annotation."""
