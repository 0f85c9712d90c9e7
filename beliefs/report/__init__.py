"""A static site made from the marts. It selects, sorts and draws what they hold."""
