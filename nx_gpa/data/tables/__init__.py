"""One set of rules for a table, whether it is in a file, in memory or on a cluster."""
