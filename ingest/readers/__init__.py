"""Reads each format that can be imported into lines for the raw tables."""
