"""Preference functions and the degree laws that they lead to."""
