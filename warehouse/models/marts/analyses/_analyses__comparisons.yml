models:
  - name: set_overviews
    description: One row per set and model, ranking the model over the set's quantities.
    config:
      meta:
        export:
          file: model-overview
          arm: "{lead_arm}"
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
            - {header: "Success rate", cell: "{success_rate!p:r1}"}
            - {header: "Cost / successful run", cell: "{cost_per_run_usd:.3g}"}

  - name: set_disagreements
    description: >-
      One row per set and quantity, giving how far the models' centers lie apart. A quantity that is
      in no set has one row, with a null set_id.
    config:
      meta:
        export:
          file: quantity-disagreement
          arm: "{lead_arm}"
          split_by: set_id
          leave_out: set_id is null
          title: "Disagreement over the set {set_id}"
          note: >-
            The gap between the lowest and the highest center, beside the width that the models
            themselves state. Their quotient is taken on the scale on which the quantity is pooled.
          order_by: [-spread_to_width:r9, quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Lowest model", cell: "{lowest_model_name}"}
            - {header: "Lowest center", cell: "{lowest_center:s}"}
            - {header: "Highest model", cell: "{highest_model_name}"}
            - {header: "Highest center", cell: "{highest_center:s}"}
            - {header: "Spread", cell: "{spread:s}"}
            - {header: "Mean pooled 90% width", cell: "{mean_width_90:s}"}
            - {header: "Spread / mean width", cell: "{spread_to_width:r3}"}
            - {header: "Highest / lowest center", cell: "{center_ratio:.4g}", only_if_known: true}
            - {header: "Compared spread", cell: "{working_spread:.4g}", only_if_known: true}
            - {header: "Compared width", cell: "{working_width:.4g}", only_if_known: true}
    columns:
      - {name: mean_width_90, config: {meta: {unit: own unit}}}

  - name: review_ranges
    description: One row per quantity with a review range, counting the centers inside it.
    config:
      meta:
        export:
          file: review-ranges
          arm: "{lead_arm}"
          title: Centers against review ranges
          note: A center on an end of the range counts as inside. The ranges are guides, not truths.
          needs: answers on a quantity with a review range
          order_by: [quantity_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Review range", cell: "[{review_lower:s}, {review_upper:s}]"}
            - {header: "Models in range", cell: "{n_models_in_range} / {n_models}"}
            - {header: "Model min center", cell: "{lowest_center:s}"}
            - {header: "Model max center", cell: "{highest_center:s}"}
            - {header: "Sources", cell: "{review_source}"}

  - name: cell_standings
    description: One row per cell of the main arm, placing it among the other models.
    columns:
      - name: center_rank
        description: The rank of the model's center among the models; 1 is highest, and ties share.
      - name: offset_to_width
        description: >-
          The center less the median of all models' centers, over their mean 90% width; null if that
          is zero.
        config: {meta: {unit: widths}}
      - name: change_from_predecessor
        description: The center less that of the model's predecessor; null if it has none there.
        config: {meta: {unit: own unit}}

  - name: facts
    description: One row per named figure, for a manuscript to cite.
    config:
      meta:
        export:
          file: facts
          title: Figures to cite by name
          note: >-
            Rankings and shares of the models' answers are of the main arm, in its latest round.
            The same values are in _variables.yml for Quarto, and in facts-macros.tex for LaTeX.
            Those two also have the facts about single questions, pairs and named rounds, and each
            model's effects.
          leave_out: not is_listed
          order_by: [fact_order]
          columns:
            - {header: "Fact", cell: "{fact_id}"}
            - {header: "Value", cell: "{value:{number_format}}", missing: "{text_value}"}
            - {header: "Meaning", cell: "{fact_name}"}
    columns:
      - name: is_listed
        description: Whether facts.csv lists it, which leaves out details such as single questions.
