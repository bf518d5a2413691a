"""Rival models of the degrees, scored on equal terms."""
