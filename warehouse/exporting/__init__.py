"""Writes the marts that passed their tests as CSV, Markdown and LaTeX."""
