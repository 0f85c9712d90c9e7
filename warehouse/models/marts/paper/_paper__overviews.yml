models:
  - name: paper_model_overview_labor_tax
    description: One row per model, ranking it over the labor-and-tax quantities.
    config:
      meta:
        export: &overview
          table: "1"
          file: model-overview-labor-tax
          title: Models on the labor-and-tax quantities
          needs: answers in the set labor-tax
          note: >-
            Models are ranked on each quantity by the size of their center and by the width of their
            pooled 90% interval, and the ranks are averaged. Success is in percent and cost in US
            dollars; a dash is an unknown cost.
          order_by: [mean_magnitude_rank:r2, mean_width_rank:r2, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Organization", cell: "{organization}"}
            - {header: "Avg abs-elasticity rank (1=highest)", cell: "{mean_magnitude_rank:r2}"}
            - {header: "Avg predictive-uncertainty rank (1=narrowest)", cell: "{mean_width_rank:r2}"}
            - {header: "Mean absolute pooled center", cell: "{mean_magnitude:r3}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:r3}"}
            - {header: "Success rate", cell: "{success_rate!p:r1}"}
            - {header: "Cost / successful run", cell: "{cost_per_run_usd:r4}"}
    columns: &overview_columns
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: model_name, description: '{{ doc("model_name") }}'}
      - {name: organization, description: '{{ doc("organization") }}'}
      - {name: mean_magnitude_rank, description: '{{ doc("mean_magnitude_rank") }}'}
      - {name: mean_width_rank, description: '{{ doc("mean_width_rank") }}'}
      - {name: mean_magnitude, description: '{{ doc("mean_magnitude") }}'}
      - {name: mean_width_90, description: '{{ doc("mean_width_90") }}'}
      - {name: success_rate, description: '{{ doc("success_rate") }}'}
      - {name: cost_per_run_usd, description: '{{ doc("cost_per_run_usd") }}'}

  - name: paper_model_overview_macro_trade
    description: One row per model, ranking it over the macro-and-trade quantities.
    config:
      meta:
        export:
          <<: *overview
          table: "2"
          file: model-overview-macro-trade
          title: Models on the macro-and-trade quantities
          needs: answers in the set macro-trade
    columns: *overview_columns

  - name: paper_model_overview_simulation
    description: One row per model, ranking it over the simulation settings.
    config:
      meta:
        export:
          <<: *overview
          table: A10
          file: model-overview-simulation
          title: Models on the simulation settings
          needs: answers in the set simulation
    columns: *overview_columns

  - name: paper_review_ranges
    description: One row per labor-and-tax quantity, counting the centers in its review range.
    config:
      meta:
        export:
          table: "3"
          file: benchmark-comparison-labor-tax
          title: Labor-and-tax centers against review ranges
          needs: answers in the set labor-tax
          note: A center on an end of the range counts as inside. The ranges are guides, not truths.
          order_by: [quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Rough review range", cell: "[{review_lower:g}, {review_upper:g}]"}
            - {header: "Models in range", cell: "{n_models_in_range} / {n_models}"}
            - {header: "Model min center", cell: "{lowest_center:r3}"}
            - {header: "Model max center", cell: "{highest_center:r3}"}
            - {header: "Benchmark sources", cell: "{review_source}"}
    columns:
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: quantity_name, description: '{{ doc("quantity_name") }}'}
      - {name: review_lower, description: '{{ doc("review_lower") }}'}
      - {name: review_upper, description: '{{ doc("review_upper") }}'}
      - {name: n_models_in_range, description: '{{ doc("n_models_in_range") }}'}
      - {name: n_models, description: '{{ doc("n_models") }}'}
      - {name: lowest_center, description: '{{ doc("lowest_center") }}'}
      - {name: highest_center, description: '{{ doc("highest_center") }}'}
      - {name: review_source, description: '{{ doc("review_source") }}'}

  - name: paper_quantity_disagreement
    description: One row per headline quantity, giving how far the models' centers lie apart.
    config:
      meta:
        export: &disagreement
          table: A6
          file: quantity-disagreement
          title: Disagreement on the headline quantities
          note: >-
            The gap between the lowest and the highest center, beside the width that the models
            themselves state. A tie goes to the first model in the registry.
          order_by: [-spread:r3, quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Lowest model", cell: "{lowest_model_name}"}
            - {header: "Lowest center", cell: "{lowest_center:r3}"}
            - {header: "Highest model", cell: "{highest_model_name}"}
            - {header: "Highest center", cell: "{highest_center:r3}"}
            - {header: "Spread", cell: "{spread:r3}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:r3}"}
            - {header: "Spread / mean width", cell: "{spread_to_width:r3}"}
    columns: &disagreement_columns
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: quantity_name, description: '{{ doc("quantity_name") }}'}
      - {name: lowest_model_name, description: '{{ doc("lowest_model_name") }}'}
      - {name: lowest_center, description: '{{ doc("lowest_center") }}'}
      - {name: highest_model_name, description: '{{ doc("highest_model_name") }}'}
      - {name: highest_center, description: '{{ doc("highest_center") }}'}
      - {name: spread, description: '{{ doc("spread") }}'}
      - {name: mean_width_90, description: '{{ doc("mean_width_90") }}'}
      - {name: spread_to_width, description: '{{ doc("spread_to_width") }}'}

  - name: paper_quantity_disagreement_simulation
    description: One row per simulation setting, giving how far the models' centers lie apart.
    config:
      meta:
        export:
          <<: *disagreement
          table: A11
          file: quantity-disagreement-simulation
          title: Disagreement on the simulation settings
          needs: answers in the set simulation
    columns: *disagreement_columns
