"""Reads a forecast hub in the hubverse's layout: its tasks, its forecasts and its true values."""
