models:
  - name: interactions
    description: >-
      One row per level, level of another factor (or model) and outcome, giving how far the first
      level's effect depends on the other.
    config:
      meta:
        export:
          file: interactions
          title: Where one factor's effect depends on another, or on the model
          needs: two crossed factors, or second arm that two models answered
          leave_out: count(effect_low) over () = 0
          note: >-
            Each row is a level's effect at the other level, less its effect at that factor's
            reference. For a model, it is the model's effect less the mean of the other models'.
            Each row names its unit.{has_numbers:? A width is the length of a usual 90% interval.}
            No interaction is 1 for a ratio of ratios, and otherwise 0. The low and high ends are of
            95% intervals over questions. An interaction needs about 2.6 times as many as an effect.
          foremost: [p_value]
          foremost_are: those with the smallest p-values
          order_by: [factor, level_order, other_factor, other_level_order, outcome]
          columns:
            - {header: factor, cell: "{factor}", missing: ""}
            - {header: level, cell: "{level}", missing: ""}
            - {header: reference_level, cell: "{reference_level}", missing: "", is_csv_only: true}
            - {header: other_factor, cell: "{other_factor}", missing: ""}
            - {header: other_level, cell: "{other_level}", missing: ""}
            - {header: other_reference_level, cell: "{other_reference_level}", missing: "", is_csv_only: true}
            - {header: outcome, cell: "{outcome}", missing: ""}
            - {header: n_models, cell: "{n_models}", missing: ""}
            - {header: n_questions, cell: "{n_questions}", missing: "", is_csv_only: true}
            - {header: n_families, cell: "{n_families}", missing: ""}
            - {header: effect, cell: "{effect}", missing: ""}
            - {header: effect_low, label: "Effect, low", cell: "{effect_low}", missing: ""}
            - {header: effect_high, label: "Effect, high", cell: "{effect_high}", missing: ""}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: p_holm, label: "Adjusted p", cell: "{p_holm}", missing: ""}
            - {header: no_interval_reason, cell: "{no_interval_reason}", missing: "", is_csv_only: true}
            - {header: unit, cell: "{unit}"}
            - {header: unit_name, label: Own unit, cell: "{unit_name}", missing: "", only_if_known: true}
    columns:
      - name: other_factor
        description: >-
          The second factor, or `model`. Two factors are listed once, in alphabetical order, with
          `round` last.
      - name: other_level
        description: The second factor's level, or the model's id.
      - name: other_reference_level
        description: >-
          The second factor's reference; null for a model, which is set against the others.
      - name: n_models
        description: The number of models whose answers are used.
      - name: n_questions
        description: The number of quantities that are compared, each counted by itself.
      - name: effect
        description: >-
          The level's effect at the other level, less its effect at the other reference. For
          spread, error and brier, it is a ratio of ratios.
        config: {meta: {unit: by row}}
      - name: p_value
        description: The two-sided p-value of no interaction, not adjusted; null like the interval.
      - name: other_level_order
        description: The other level's position in its factor, or the model's in the registry.

  - name: study_plans
    description: >-
      One row per factor, level, outcome and number of runs, with what the study so far, taken as a
      pilot, says of a larger one. `families_needed(variance, 0.05)` gives its size.
    columns:
      - name: n_runs
        description: The number of runs in each cell of the planned study.
      - name: variance
        description: >-
          The variance of one family's difference at that many runs, times the allowance. It is
          in the effect's unit squared,
          or of its log for a ratio. Null if `no_plan_reason` says why.
      - name: allowance
        description: The factor that allows for a pilot's variance being too low by chance.
      - name: family_variance
        description: The part of the pilot's variance that more runs do not lessen; null like variance.
      - name: run_variance
        description: The part that is divided by the number of runs; null like variance.
      - name: questions_per_family
        description: The mean number of quantities in one of the pilot's families.
      - name: runs_per_family
        description: >-
          The runs that one family takes at the level and its reference, over the pilot's models and
          its settings of the other factors.
      - name: cost_per_family_usd
        description: What those runs cost at the pilot's prices; null if any price is unknown.
      - name: n_pilot_families
        description: The number of the pilot's quantities, with each family counted once.
      - name: n_models
        description: The number of models that answered at both levels.
      - name: no_plan_reason
        description: Why the pilot gives no plan, in a sentence; null if it gives one.
