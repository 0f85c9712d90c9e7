"""Keeps the raw tables: opens and migrates them, appends to them, and reads back what they hold."""
