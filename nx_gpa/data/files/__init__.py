"""Degree counts from edge lists, degree tables and graph files."""

from nx_gpa.data.files.reader import read_degrees

__all__ = ["read_degrees"]
