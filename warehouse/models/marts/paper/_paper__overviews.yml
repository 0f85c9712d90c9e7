models:
  - name: literature_comparison
    description: One row per figure from a meta-analysis, beside the pool of all models.
    config:
      meta:
        export:
          file: literature-comparison
          title: The panel beside meta-analyses
          needs: answers on a quantity in the literature seed
          note: >-
            The figures are their authors', from meta-analysis.cz (CC BY 4.0) and Neisser (2021).
            They span many countries and groups, so they are comparisons and not true values.
          order_by: [row_order]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Kind", cell: "{estimate_kind}"}
            - {header: "Covering", cell: "{coverage}"}
            - {header: "Estimate", cell: "{estimate:g}"}
            - {header: "Range", cell: "[{estimate_lower:g}, {estimate_upper:g}]"}
            - header: "Panel median [90%]"
              cell: "{pooled_p50:.3g} [{pooled_p05:.3g}, {pooled_p95:.3g}]"
            - {header: "Source", cell: "{work}"}
    columns:
      - name: estimate_kind
        description: Whether the figure is the mean that studies report, or is bias-corrected.
      - name: coverage
        description: Which studies or people the figure covers.
      - name: estimate
        description: The figure; null if only a range is given.
        config: {meta: {unit: own unit}}
      - name: estimate_lower
        description: The lower end of the range that its authors give; null if none.
        config: {meta: {unit: own unit}}
      - name: estimate_upper
        description: The upper end of the range that its authors give; null if none.
        config: {meta: {unit: own unit}}
      - name: work
        description: The meta-analysis.

  - name: paper_model_overview_labor_tax
    description: One row per model, ranking it over the labor-and-tax quantities.
    config:
      meta:
        export: &overview
          table: "1"
          file: model-overview-labor-tax
          arm: "{paper_arm}"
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

  - name: paper_review_ranges
    description: One row per labor-and-tax quantity, counting the centers in its review range.
    config:
      meta:
        export:
          table: "3"
          file: benchmark-comparison-labor-tax
          arm: "{paper_arm}"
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

  - name: paper_quantity_disagreement
    description: One row per headline quantity, giving how far the models' centers lie apart.
    config:
      meta:
        export: &disagreement
          table: A6
          file: quantity-disagreement
          arm: "{paper_arm}"
          title: Disagreement on the headline quantities
          note: >-
            The gap between the lowest and the highest center, beside the width that the models
            themselves state. A tie goes to the first model in the registry.
          order_by: [-spread_to_width:r9, quantity_name]
          order_in_paper: [-spread:u3, quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Lowest model", cell: "{lowest_model_name}"}
            - {header: "Lowest center", cell: "{lowest_center:u3}"}
            - {header: "Highest model", cell: "{highest_model_name}"}
            - {header: "Highest center", cell: "{highest_center:u3}"}
            - {header: "Spread", cell: "{spread:u3}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:u3}"}
            - {header: "Spread / mean width", cell: "{spread_to_width:r3}"}
            - {header: "Highest / lowest center", cell: "{center_ratio:.4g}", only_if_known: true}
            - {header: "Compared spread", cell: "{working_spread:.4g}", only_if_known: true}
            - {header: "Compared width", cell: "{working_width:.4g}", only_if_known: true}
    columns: &disagreement_columns
      - {name: mean_width_90, config: {meta: {unit: own unit}}}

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
