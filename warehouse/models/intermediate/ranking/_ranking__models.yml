models:
  - name: int_cells_ranked
    description: One row per specification and cell, ranked among the models on its quantity.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, model_id, quantity_id]}}
  - name: int_sets_ranked
    description: One row per specification, arm, set and model, summarising the set's cells.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, set_id, model_id]}}
  - name: int_quantities_compared
    description: One row per specification, arm and quantity, with the extremes among models.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, quantity_id]}}
  - name: int_methods_ranked
    description: One row per model, with its mean width rank under each kind of interval.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
  - name: int_organizations_left_out
    description: One row per subpanel and omitted lab, comparing the ranks with and without it.
    data_tests:
      - grain: {arguments: {columns: [set_id, omitted_organization]}}
