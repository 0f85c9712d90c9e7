"""Packs a study for a referee, and verifies a package."""
