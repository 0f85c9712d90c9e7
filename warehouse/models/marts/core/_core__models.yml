models:
  - name: runs
    description: One row per slot, holding the attempt that counts and the numbers read from it.
    data_tests:
      - grain: {arguments: {columns: [arm, model_id, quantity_id, run_index]}}
    columns: []

  - name: cells
    description: One row per arm, model and quantity with a usable run, pooling those runs.
    data_tests:
      - grain: {arguments: {columns: [arm, model_id, quantity_id]}}
    columns: []

  - name: prompts
    description: One row per distinct prompt that was sent.
    data_tests:
      - grain: {arguments: {columns: [prompt_hash]}}
    columns: []

  - name: costs
    description: One row per arm and model with logged requests, totalling tokens and cost.
    data_tests:
      - grain: {arguments: {columns: [arm, model_id]}}
    columns: []
