"""Reads a table of quantiles, of probabilities or of true values, however it was saved."""
