"""Charts for the pages, and the same as figures for a manuscript."""
