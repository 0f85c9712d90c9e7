"""Gets answers into the raw tables."""

import warehouse  # noqa: F401 - which forwards the modules that have moved
