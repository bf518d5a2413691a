"""Chores that every stage shares."""
