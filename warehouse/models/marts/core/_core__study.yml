models:
  - name: study
    description: One row per study, saying what this build was made from.
    data_tests:
      - grain: {arguments: {columns: [title]}}
    columns: []

  - name: panel_models
    description: One row per registered model, whether it has runs or not.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
    columns: []

  - name: panel_quantities
    description: One row per registered quantity.
    data_tests:
      - grain: {arguments: {columns: [quantity_id]}}
    columns: []
