models:
  - name: int_runs_checked
    description: One row per finding about a run.
    data_tests:
      - grain: {arguments: {columns: [issue, arm, model_id, quantity_id, run_index]}}
  - name: int_cells_checked
    description: One row per finding about a cell.
    data_tests:
      - grain: {arguments: {columns: [issue, arm, model_id, quantity_id]}}
  - name: int_prompts_checked
    description: One row per finding about a prompt; of a quantity, or of one cell.
    data_tests:
      - grain: {arguments: {columns: [issue, arm, quantity_id, "coalesce(model_id, '')"]}}
