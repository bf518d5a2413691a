"""Graphs that can stand in for a real one, and how close two graphs are."""
