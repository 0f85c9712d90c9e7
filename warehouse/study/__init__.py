"""Reads a study's folder: its registries, its settings, and the design that they make."""
