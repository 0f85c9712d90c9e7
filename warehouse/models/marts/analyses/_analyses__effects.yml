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
            A row without a model is for all models together, and each row names its
            unit.{has_numbers:? A width is the length of a usual 90% interval.} No effect is 1 for a
            ratio and otherwise 0, and a ratio of errors or of Brier scores below 1 is more
            accurate. The low and high ends are of 95% intervals over questions. Movement tests
            whether answers shift, even in directions that cancel.
          foremost: [-n_models, p_value]
          foremost_are: the averages and the rows with the smallest p-values
          order_by: [factor, level_order, is_accuracy, outcome, model_order]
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
            - {header: served_model_change, cell: "{served_model_change}", missing: "", is_csv_only: true}
            - {header: n_models, cell: "{n_models}", missing: ""}
            - {header: typical_shift, cell: "{typical_shift}", missing: "", is_csv_only: true}
            - {header: n_questions, cell: "{n_questions}", missing: "", is_csv_only: true}
            - {header: remark, cell: "{remark}", missing: ""}
            - {header: unit, cell: "{unit}"}
            - {header: unit_name, label: Own unit, cell: "{unit_name}", missing: "", only_if_known: true}
          journal:
            note: >-
              Each level against its reference, averaged over models and questions, with 95%
              intervals in brackets. No effect is 1 for a ratio and otherwise 0. * marks a p-value
              under 0.05 after Holm's adjustment. Accuracy is measured on the questions with a true
              value, so a count may be a range.
            leave_out: model_id
            names:
              - {header: Factor, cell: "{factor}"}
              - {header: Level, cell: "{level} vs {reference_level}"}
            counts:
              - {header: Models, cell: "{n_models}"}
              - {header: Questions, cell: "{n_questions}"}
            across: outcome
            order: [position, spread, error, coverage, probability, brier]
            estimate: effect
            depends_on: interacts_with
    columns:
      - &model
        name: model_id
        description: The model; null for the average over all models.
      - name: n_quantities
        description: The number of quantities that are compared, with each family counted once.
      - name: effect
        description: >-
          The mean over quantities of the level less its reference, with the model and all other
          factors held fixed. For error and brier, it is the ratio of the mean scores, and null if
          only the reference's is 0.
        config: {meta: {unit: by row}}
      - &p_value
        name: p_value
        description: The two-sided p-value of no effect, not adjusted; null like the interval.
      - name: movement
        description: >-
          The share of the runs' variance that lies between the level and its reference, beyond what
          chance gives. It only describes. Null if no cell has two runs, and for accuracy.
      - name: movement_p_value
        description: >-
          The one-sided p-value of a typical shift of zero. Null unless five families have two runs
          at both levels and differ in their shifts. Null too for accuracy, and for personas.
        config: {meta: {unit: p-value}}
      - name: movement_p_holm
        description: That p-value after Holm's adjustment over the whole study.
        config: {meta: {unit: p-value}}
      - &served_model_change
        name: served_model_change
        description: >-
          The models that the provider says answered at the reference and at this level, if they
          differ; null if they do not.
      - &model_order
        name: model_order
        description: The model's position in the registry, from 1; 0 for all models.
      - &n_models
        name: n_models
        description: The number of models that answered at both levels, and are compared.
      - name: typical_shift
        description: >-
          The root mean square of a cell's shift, less the noise of its runs, whatever its sign. For
          spread, it is the log of a ratio. Null without two runs at both levels, and for accuracy.
        config: {meta: {unit: by row}}
      - name: n_questions
        description: The number of quantities that are compared, each counted by itself.
      - name: interacts_with
        description: >-
          The factors, among them `model`, with which the level has an interaction at an adjusted
          p-value under 0.05. Null if none, and in the row of one model.
      - &remark
        name: remark
        description: >-
          What a reader should know of the row: why it has no interval, that the levels were asked
          of different models, or that an interaction qualifies it. Null if nothing.

  - name: question_effects
    description: >-
      One row per factor, level, question, model and outcome, and one for all models, giving what
      the level did to the answers to that question alone. It has the columns of effects. Those
      that need several questions are null.
    config:
      meta:
        export:
          file: question-effects
          title: What each factor did to each question
          leave_out: count(effect_low) over () = 0
          note: >-
            A row without a model is for all models together. Position is in the question's own
            unit, and spread is a ratio of widths, so that 1 is no effect. The low and high ends are
            of 95% intervals, which allow for the noise between runs, or between personas. So a row
            speaks of this question and these models only. It is tested for rounds, in a survey, and
            where the level has under five families of questions. Otherwise the table effects has
            the test.
          foremost: [-n_models, p_value]
          foremost_are: the averages and the rows with the smallest p-values
          order_by: [factor, level_order, quantity_id, option, outcome, model_order]
          columns:
            - {header: factor, cell: "{factor}"}
            - {header: level, cell: "{level}"}
            - {header: reference_level, label: "Against", cell: "{reference_level}"}
            - {header: quantity_id, cell: "{quantity_id}"}
            - {header: model_id, cell: "{model_id}", missing: ""}
            - {header: option, cell: "{option}", missing: "", only_if_known: true}
            - {header: outcome, cell: "{outcome}"}
            - {header: effect, cell: "{effect}", missing: ""}
            - {header: effect_low, label: "Effect, low", cell: "{effect_low}", missing: ""}
            - {header: effect_high, label: "Effect, high", cell: "{effect_high}", missing: ""}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: p_holm, label: "Adjusted p", cell: "{p_holm}", missing: ""}
            - {header: n_models, cell: "{n_models}"}
            - {header: n_personas, cell: "{n_personas}", missing: "", only_if_known: true}
            - {header: remark, cell: "{remark}", missing: ""}
            - {header: unit, cell: "{unit}"}
            - {header: unit_name, label: Own unit, cell: "{unit_name}", missing: "", only_if_known: true}
    columns:
      - *model
      - *p_value
      - *served_model_change
      - *model_order
      - *n_models
      - *remark
      - name: effect
        description: >-
          The level less its reference, averaged over the models and the other factors' levels. On
          a log or logit scale, position is the change that this makes at the reference's center.
        config: {meta: {unit: by row}}
      - name: p_holm
        description: >-
          That p-value after Holm's adjustment over the whole study. Null unless the row is of a
          round, or has personas or has_few_families.
      - name: n_personas
        description: The number of personas that the interval is over; null if the runs have none.
      - name: has_few_families
        description: Whether the level has under five families, so that these rows are its findings.
      - {name: n_quantities, description: Always 1.}
      - {name: n_questions, description: Always 1.}
      - {name: movement, description: Always null.}
      - {name: movement_p_value, description: Always null.}
      - {name: movement_p_holm, description: Always null.}
      - {name: typical_shift, description: Always null.}
      - {name: interacts_with, description: Always null.}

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
            can come out negative, and one that cannot be measured is empty. An arm that lacks a
            model, or most of the quantities, is left out. Stated is another measure: the
            uncertainty that the answers themselves state, as a share of that and the variation
            together.
          leave_out: count(share_low) over () = 0
          order_by: [outcome, source_order]
          columns:
            - {header: outcome, cell: "{outcome}", missing: ""}
            - {header: source, cell: "{source}", missing: ""}
            - {header: n_quantities, cell: "{n_quantities}", missing: ""}
            - {header: share, cell: "{share}", missing: ""}
            - {header: share_low, label: "Share, low", cell: "{share_low}", missing: ""}
            - {header: share_high, label: "Share, high", cell: "{share_high}", missing: ""}
            - {header: n_models, cell: "{n_models}", missing: ""}
            - {header: n_arms, cell: "{n_arms}", missing: ""}
            - {header: n_arms_left_out, label: "Arms left out", cell: "{n_arms_left_out}", missing: ""}
    columns:
      - name: source
        description: >-
          What varies: model, arm, interaction or runs. For position, stated is the answers' own
          variance over that plus the four others.
      - name: n_quantities
        description: The number of quantities on which it is measured, with a family counted once.
      - name: share
        description: >-
          The mean over quantities of the source's share, which can be a little negative. Null if it
          cannot be measured, as that of the arm cannot with one arm.
        config: {meta: {unit: share}}
      - name: share_low
        description: The lower end of its 95% interval; null if `no_interval_reason` says why.
        config: {meta: {unit: share}}
      - name: share_high
        description: The upper end of its 95% interval; null like the lower.
        config: {meta: {unit: share}}
      - name: source_order
        description: The source's position in printed lists.
      - name: n_arms
        description: The number of arms that take part.
      - name: n_questions
        description: The number of quantities on which it is measured, each counted by itself.
      - name: round
        description: The round whose answers are used, which is the latest; null without rounds.
      - name: n_arms_left_out
        description: The number of arms that are left out, since they lack models or quantities.

  - name: arm_contrasts
    description: >-
      One row per cell of an arm that its baseline arm also has, setting the two side by side.
    config:
      meta:
        export:
          file: arm-comparison
          split_by: arm
          leave_out: is_generated
          title: "Cell by cell: {arm} against {baseline_arm}"
          note: >-
            Cells that both arms have. The change is the arm's center less the baseline's. The shift
            is the change in the runs' medians as they are pooled, so in logs on a log scale. Its
            interval allows for the noise between runs, and its p-value is adjusted over the cells
            of all arms.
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
            - {header: "Shift [95% interval]", cell: "{shift:.3g} [{shift_low:.3g}, {shift_high:.3g}]", is_csv_only: true}
            - {header: "Adjusted p", cell: "{p_bh:.2g}"}
            - header: "Shift in widths [95% interval]"
              label: "Shift [95% interval]"
              cell: "{position_shift:.3f} [{position_shift_low:.3f}, {position_shift_high:.3f}]"
            - {header: "Ratio of centers", cell: "{center_ratio:.4g}", only_if_known: true}
    columns:
      - name: baseline_arm
        description: The arm that this one is compared with.
      - name: shift
        description: The change in the mean of the runs' medians; null if a cell has no quantiles.
        config: {meta: {unit: working scale}}
      - name: shift_low
        description: >-
          The lower end of its 95% interval; null unless both cells have two runs, and the model's
          runs vary somewhere.
        config: {meta: {unit: working scale}}
      - name: shift_high
        description: The upper end of its 95% interval; null like the lower.
        config: {meta: {unit: working scale}}
      - name: p_value
        description: The two-sided p-value of no shift, not adjusted; null like the interval.
      - name: p_bh
        description: That p-value after the Benjamini-Hochberg adjustment over the cells of all arms.
        config: {meta: {unit: p-value}}
      - name: spread_ratio
        description: The geometric mean width of the arm's runs over the baseline's.
        config: {meta: {unit: ratio}}
      - name: spread_ratio_low
        description: The lower end of its 95% interval; null like shift_low.
        config: {meta: {unit: ratio}}
      - name: spread_ratio_high
        description: The upper end of its 95% interval; null like the lower.
        config: {meta: {unit: ratio}}
      - name: spread_p_value
        description: The two-sided p-value of equal widths, not adjusted.
        config: {meta: {unit: p-value}}
      - name: spread_p_bh
        description: That p-value after the Benjamini-Hochberg adjustment over the cells of all arms.
        config: {meta: {unit: p-value}}
      - name: is_generated
        description: >-
          Whether the arm comes of factors or rounds. Such arms get no file of their own.
      - name: position_shift
        description: The shift, as it compares across quantities; null like shift.
        config: {meta: {unit: widths}}
      - name: position_shift_low
        description: The lower end of its 95% interval; null like shift_low.
        config: {meta: {unit: widths}}
      - name: position_shift_high
        description: The upper end of its 95% interval; null like the lower.
        config: {meta: {unit: widths}}
