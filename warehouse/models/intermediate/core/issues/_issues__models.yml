models:
  - name: int_runs_checked
    description: One row per finding about a run, or about a cell's runs that disagree in sign.
  - name: int_cells_checked
    description: One row per finding about a cell.
  - name: int_prompts_checked
    description: One row per finding about a prompt; of a quantity, or of one cell.
  - name: int_protocols_checked
    description: One row per finding that answers were not all asked for alike, or in time.
  - name: int_edits_checked
    description: One row per finding that an edit has given answers a label that they were not asked under.
  - name: int_quantities_checked
    description: One row per finding about a quantity.
