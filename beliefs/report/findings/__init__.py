"""The sentences of the findings. What is found, and what comes first, is settled in SQL."""
