"""Figures of fits. Each panel takes and returns axes, and global settings are left alone."""
