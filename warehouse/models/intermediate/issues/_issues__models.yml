models:
  - name: int_runs_checked
    description: One row per finding about a run.
  - name: int_cells_checked
    description: One row per finding about a cell.
  - name: int_prompts_checked
    description: One row per finding about a prompt; of a quantity, or of one cell.
