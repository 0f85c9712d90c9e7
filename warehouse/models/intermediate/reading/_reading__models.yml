models:
  - name: int_specifications_chosen
    description: One row per specification, marking the one that the marts show.
    data_tests:
      - grain: {arguments: {columns: [spec_id]}}
  - name: int_attempts_parsed
    description: One row per attempt, with what its text says beside what was recorded.
    data_tests:
      - grain: {arguments: {columns: [attempt_id]}}
  - name: int_runs_read
    description: One row per specification and slot, with the numbers that count there.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, model_id, quantity_id, run_index]}}
      - holds:
          name: usable_runs_have_ordered_quantiles
          arguments:
            conditions:
              - is_usable = (point is not null)
              - quantiles is null or (len(list_filter(knots, lambda x:isfinite(x))) = 7)
              - quantiles = list_sort(quantiles)
              - knots = list_sort(knots)
  - name: int_sets_listed
    description: One row per set and member quantity, with the set's labels and role.
    data_tests:
      - grain: {arguments: {columns: [set_id, quantity_id]}}
  - name: int_requests_costed
    description: One row per specification and cell, with its requests' tokens and cost.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, model_id, quantity_id]}}
