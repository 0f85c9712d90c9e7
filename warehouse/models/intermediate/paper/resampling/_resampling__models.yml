models:
  - name: int_cells_prefixed
    description: One row per headline cell and number of first runs, with how far they miss.
