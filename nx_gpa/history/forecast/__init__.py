"""Continuing a network under its fitted rule."""
