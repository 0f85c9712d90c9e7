models:
  - name: effects
    description: >-
      One row per factor, level, model and outcome, and one for all models, giving what the level
      did to the answers against its reference.
    config:
      meta:
        export:
          file: effects
          title: What each factor did to the answers
          note: >-
            A row without a model is for all models together. An effect on position is in yardsticks, the
            usual width of a 90% interval, so 0 is no effect. An effect on spread is a ratio of
            widths, so 1 is none. The low and high ends are of 95% intervals over quantities, which
            need five. Movement is above 0 when answers shift, even in directions that cancel.
          order_by: [factor, level_order, outcome, model_order]
          columns:
            - {header: factor, cell: "{factor}", missing: ""}
            - {header: level, cell: "{level}", missing: ""}
            - {header: reference_level, label: "Against", cell: "{reference_level}", missing: ""}
            - {header: model_id, cell: "{model_id}", missing: ""}
            - {header: outcome, cell: "{outcome}", missing: ""}
            - {header: n_quantities, cell: "{n_quantities}", missing: ""}
            - {header: effect, cell: "{effect}", missing: ""}
            - {header: effect_low, label: "Effect, low", cell: "{effect_low}", missing: ""}
            - {header: effect_high, label: "Effect, high", cell: "{effect_high}", missing: ""}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: p_holm, label: "Adjusted p", cell: "{p_holm}", missing: ""}
            - {header: movement, cell: "{movement}", missing: "", is_csv_only: true}
            - {header: movement_p_value, cell: "{movement_p_value}", missing: "", is_csv_only: true}
            - {header: movement_p_holm, label: "Adjusted p of movement", cell: "{movement_p_holm}", missing: ""}
            - {header: n_clipped_runs, cell: "{n_clipped_runs}", missing: "", is_csv_only: true}
            - {header: served_model_change, cell: "{served_model_change}", missing: "", is_csv_only: true}
    columns:
      - {name: factor, description: '{{ doc("factor") }}'}
      - {name: level, description: '{{ doc("level") }}'}
      - {name: reference_level, description: '{{ doc("reference_level") }}'}
      - name: model_id
        description: The model; null for the average over all models.
      - {name: outcome, description: '{{ doc("outcome") }}'}
      - name: n_quantities
        description: The number of quantities that are compared, with each family counted once.
      - name: effect
        description: >-
          The mean over quantities of the level less its reference, with the model and all other
          factors held fixed. In yardsticks for position, and a ratio for spread.
      - name: effect_low
        description: >-
          The lower end of its 95% interval; null with under five quantities, or if all of them
          moved by the same amount.
      - name: effect_high
        description: The upper end of its 95% interval; null like the lower.
      - name: p_value
        description: The two-sided p-value of no effect, not adjusted; null like the interval.
      - name: p_holm
        description: >-
          That p-value after Holm's adjustment over the factor's levels and both outcomes.
      - name: movement
        description: >-
          The share of the runs' variance that lies between the factor's levels, beyond what chance
          gives. It is the same for all levels of a factor. Null if no cell has two runs.
      - name: movement_p_value
        description: The one-sided p-value of no movement; null like the interval.
      - name: movement_p_holm
        description: >-
          That p-value after Holm's adjustment over both outcomes, and over the models in a row of
          one model.
      - name: n_clipped_runs
        description: >-
          The runs in the comparison that were over five yardsticks from the middle, or a hundred
          times narrower or wider than usual, and were held to that.
      - name: served_model_change
        description: >-
          The models that the provider says answered at the reference and at this level, if they
          differ; null if they do not.
      - name: level_order
        description: The level's position in its factor, from 1.
      - name: model_order
        description: The model's position in the registry, from 1; 0 for all models.

  - name: variance_shares
    description: >-
      One row per outcome and source, giving that source's share of the variation among the answers
      of the latest round.
    config:
      meta:
        export:
          file: variance-shares
          title: Where the variation among answers comes from
          note: >-
            The shares of model, arm, their interaction and runs add up to 1. One that is about zero
            can come out negative. Stated is another measure: the uncertainty that the answers
            themselves state, as a share of that and the variation together.
          order_by: [outcome, source_order]
          columns:
            - {header: outcome, cell: "{outcome}", missing: ""}
            - {header: source, cell: "{source}", missing: ""}
            - {header: n_quantities, cell: "{n_quantities}", missing: ""}
            - {header: share, cell: "{share}", missing: ""}
            - {header: share_low, label: "Share, low", cell: "{share_low}", missing: ""}
            - {header: share_high, label: "Share, high", cell: "{share_high}", missing: ""}
    columns:
      - {name: outcome, description: '{{ doc("outcome") }}'}
      - name: source
        description: >-
          What varies: model, arm, interaction or runs. For position, stated is the answers' own
          variance over that plus the four others.
      - name: n_quantities
        description: The number of quantities that take part, with each family counted once.
      - name: share
        description: The mean over quantities of the source's share; it can be a little negative.
      - name: share_low
        description: The lower end of its 95% interval; null with under five quantities.
      - name: share_high
        description: The upper end of its 95% interval; null like the lower.
      - name: source_order
        description: The source's position in printed lists.

  - name: arm_contrasts
    description: >-
      One row per cell of an arm that its baseline arm also has, setting the two side by side.
    config:
      meta:
        export:
          file: arm-comparison
          split_by: arm
          leave_out: is_generated
          title: "The arm {arm} against {baseline_arm}"
          note: >-
            Cells that both arms have. The change is the arm's center less the baseline's. The shift
            is that change on the working scale, with wild runs clipped. Its interval allows for the
            noise between runs, and its p-value is adjusted over the table's cells.
          needs: second arm with cells in common with its baseline
          order_by: [model_name, quantity_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Baseline center", cell: "{baseline_center:s}"}
            - {header: "Arm center", cell: "{center:s}"}
            - {header: "Change", cell: "{center_change:s}"}
            - {header: "Baseline 90% interval", cell: "[{baseline_p05:s}, {baseline_p95:s}]"}
            - {header: "Arm 90% interval", cell: "[{pooled_p05:s}, {pooled_p95:s}]"}
            - {header: "Shift [95% interval]", cell: "{shift:.3g} [{shift_low:.3g}, {shift_high:.3g}]"}
            - {header: "Adjusted p", cell: "{p_bh:.2g}"}
    columns:
      - {name: arm, description: '{{ doc("arm") }}'}
      - name: baseline_arm
        description: The arm that this one is compared with.
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: model_name, description: '{{ doc("model_name") }}'}
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: quantity_name, description: '{{ doc("quantity_name") }}'}
      - {name: baseline_center, description: '{{ doc("baseline_center") }}'}
      - {name: center, description: '{{ doc("center") }}'}
      - {name: center_change, description: '{{ doc("center_change") }}'}
      - {name: baseline_p05, description: '{{ doc("baseline_p05") }}'}
      - {name: baseline_p95, description: '{{ doc("baseline_p95") }}'}
      - {name: baseline_width_90, description: '{{ doc("baseline_width_90") }}'}
      - {name: pooled_p05, description: '{{ doc("pooled_p05") }}'}
      - {name: pooled_p95, description: '{{ doc("pooled_p95") }}'}
      - {name: width_90, description: '{{ doc("width_90") }}'}
      - name: shift
        description: >-
          The change in the mean of the runs' medians, on the working scale, with wild runs clipped.
          Null if a cell has no quantiles.
      - name: shift_low
        description: >-
          The lower end of its 95% interval; null unless both cells have two runs, and the model's
          runs vary somewhere.
      - name: shift_high
        description: The upper end of its 95% interval; null like the lower.
      - name: p_value
        description: The two-sided p-value of no shift, not adjusted; null like the interval.
      - name: p_bh
        description: That p-value after the Benjamini-Hochberg adjustment over the arm's cells.
      - name: spread_ratio
        description: The geometric mean width of the arm's runs over the baseline's.
      - name: spread_ratio_low
        description: The lower end of its 95% interval; null like shift_low.
      - name: spread_ratio_high
        description: The upper end of its 95% interval; null like the lower.
      - name: spread_p_value
        description: The two-sided p-value of equal widths, not adjusted.
      - name: spread_p_bh
        description: That p-value after the Benjamini-Hochberg adjustment over the arm's cells.
      - name: is_generated
        description: >-
          Whether the arm comes of factors or rounds. Such arms get no file of their own.
