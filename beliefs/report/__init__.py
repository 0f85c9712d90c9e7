"""A static site made from the marts. It selects, sorts and draws, and computes no statistic."""
