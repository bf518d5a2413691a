"""Edges and degree counts, from graphs, tables and files."""
