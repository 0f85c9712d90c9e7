"""Rebuilds the paper from its archive, and compares it with what was published."""
