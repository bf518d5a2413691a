"""Degree counts, from graphs, arrays and files."""
