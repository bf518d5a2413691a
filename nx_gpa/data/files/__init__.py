"""Files and archives, as tables or as graphs."""
