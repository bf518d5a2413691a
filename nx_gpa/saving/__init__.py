"""Saved results: the file, one explicit schema for each kind, and migrations from older formats."""
