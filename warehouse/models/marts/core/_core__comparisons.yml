# A study's quantities may have any scale, so these tables print significant digits.
models:
  - name: set_overviews
    description: One row per set and model, ranking the model over the set's quantities.
    data_tests:
      - grain: {arguments: {columns: [set_id, model_id]}}
    config:
      meta:
        export:
          file: model-overview
          split_by: set_id
          title: "Models over the set {set_id}"
          note: >-
            Models are ranked on each quantity by the size of their center and by the width of their
            pooled 90% interval, and the ranks are averaged over the set.
          order_by: [mean_magnitude_rank:r2, mean_width_rank:r2, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Organization", cell: "{organization}"}
            - {header: "Avg magnitude rank (1=highest)", cell: "{mean_magnitude_rank:r2}"}
            - {header: "Avg width rank (1=narrowest)", cell: "{mean_width_rank:r2}"}
            - {header: "Mean absolute pooled center", cell: "{mean_magnitude:.6g}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:.6g}"}
            - {header: "Success rate", cell: "{success_rate!p:r1}"}
            - {header: "Cost / successful run", cell: "{cost_per_run_usd:.3g}"}
    columns: []

  - name: set_disagreements
    description: One row per set and quantity, giving how far the models' centers lie apart.
    data_tests:
      - grain: {arguments: {columns: [set_id, quantity_id]}}
    config:
      meta:
        export:
          file: quantity-disagreement
          split_by: set_id
          title: "Disagreement over the set {set_id}"
          note: >-
            The gap between the lowest and the highest center, beside the width that the models
            themselves state.
          order_by: [-spread, quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Lowest model", cell: "{lowest_model_name}"}
            - {header: "Lowest center", cell: "{lowest_center:.6g}"}
            - {header: "Highest model", cell: "{highest_model_name}"}
            - {header: "Highest center", cell: "{highest_center:.6g}"}
            - {header: "Spread", cell: "{spread:.6g}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:.6g}"}
            - {header: "Spread / mean width", cell: "{spread_to_width:r3}"}
    columns: []

  - name: review_ranges
    description: One row per quantity with a review range, counting the centers inside it.
    data_tests:
      - grain: {arguments: {columns: [quantity_id]}}
    config:
      meta:
        export:
          file: review-ranges
          title: Centers against review ranges
          note: A center on an end of the range counts as inside. The ranges are guides, not truths.
          needs: answers on a quantity with a review range
          order_by: [quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Review range", cell: "[{review_lower:.6g}, {review_upper:.6g}]"}
            - {header: "Models in range", cell: "{n_models_in_range} / {n_models}"}
            - {header: "Model min center", cell: "{lowest_center:.6g}"}
            - {header: "Model max center", cell: "{highest_center:.6g}"}
            - {header: "Sources", cell: "{review_source}"}
    columns: []

  - name: arm_contrasts
    description: >-
      One row per cell of an arm that its baseline arm also has, setting the two side by side.
    data_tests:
      - grain: {arguments: {columns: [arm, model_id, quantity_id]}}
    config:
      meta:
        export:
          file: arm-comparison
          split_by: arm
          title: "The arm {arm} against {baseline_arm}"
          note: Cells that both arms have. The change is the arm's center less the baseline's.
          needs: second arm with cells in common with its baseline
          order_by: [model_name, quantity_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Quantity", cell: "{quantity_name}", is_key: true}
            - {header: "Baseline center", cell: "{baseline_center:.6g}"}
            - {header: "Arm center", cell: "{center:.6g}"}
            - {header: "Change", cell: "{center_change:.6g}"}
            - {header: "Baseline 90% interval", cell: "[{baseline_p05:.6g}, {baseline_p95:.6g}]"}
            - {header: "Arm 90% interval", cell: "[{pooled_p05:.6g}, {pooled_p95:.6g}]"}
    columns: []
