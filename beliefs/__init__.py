"""The root command, and everything that reads finished marts."""
