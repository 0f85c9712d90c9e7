"""Pools the chosen runs into distributions, and writes them as priors."""
