models:
  - name: calibration_scores
    description: >-
      One row per cell, and per run, of a quantity with a true value, scoring it against that value.
    columns:
      - name: run_index
        description: The run that is scored; null for the cell's mixture.
      - name: is_pooled
        description: Whether the row scores the cell's mixture, as against one run.
      - name: is_covered_50
        description: Whether the true value lies between p25 and p75, ends included; null unless its own runs state both.
      - name: is_covered_90
        description: Whether the true value lies between p05 and p95, ends included; null unless its own runs state both.
      - name: pit
        description: >-
          The probability integral transform: the CDF at the true value, or the middle of its jump
          there.
        config: {meta: {unit: share}}
      - name: absolute_error
        description: The median's distance from the truth; null if it was not stated.
        config: {meta: {unit: own unit}}
      - name: levels
        description: The levels that all runs share, and that are scored, as fractions.
      - name: is_last_round
        description: >-
          Whether the arm is the main one, in the quantity's last round before it resolved.
          Calibration and Cooke's weights use these rows.

  - name: calibration
    description: >-
      One row per model, averaging the scores of its runs over the resolved quantities of the main
      arm, each in its last round before it resolved. A family of questions counts once.
    config:
      meta:
        export:
          file: calibration
          title: Calibration on the resolved quantities
          needs: &resolved answers on a quantity with a true_value
          note: >-
            Coverage is the share of the stated intervals that held the truth. The two scores are
            errors in widths, where a width is the length of a usual 90% interval on the question,
            and lower is better. Each row is over the questions that the model answered, so compare
            models in the table skill.{has_rounds:? Each question is taken in the last round that
            asked it.}
          order_by: [wis, model_id]
          columns:
            - {header: "model_id", cell: "{model_id}"}
            - {header: "n_questions", cell: "{n_questions}"}
            - {header: "coverage_50", label: "50% coverage", cell: "{coverage_50}"}
            - {header: "coverage_90", label: "90% coverage", cell: "{coverage_90}"}
            - {header: "wis", label: "WIS, in widths", cell: "{wis}"}
            - {header: "crps", label: "CRPS, in widths", cell: "{crps}"}
    columns:
      - name: mean_pit
        description: The mean of calibration_scores.pit. Above 0.5, the model tends to guess too low.
      - {name: wis, config: {meta: {unit: widths}}}
      - {name: crps, config: {meta: {unit: widths}}}

  - name: coverage
    description: >-
      One row per arm, respondent and central interval that it stated, such as 50%, 90% and 99%,
      saying how often that interval held the truth.
    config:
      meta:
        export:
          file: coverage
          title: How often the stated intervals held the truth
          needs: *resolved
          leave_out: max(n_families) over () < 5
          note: >-
            Each answer's interval is judged by itself. A respondent is overconfident where its
            coverage is below the stated one. The low and high ends are of 95% intervals.
          order_by: [arm, respondent_name, stated_coverage]
          columns:
            - {header: arm, cell: "{arm}"}
            - {header: respondent_name, cell: "{respondent_name}"}
            - {header: model_id, cell: "{model_id}", missing: "", is_csv_only: true}
            - {header: n_questions, cell: "{n_questions}"}
            - {header: n_families, cell: "{n_families}", is_csv_only: true}
            - {header: stated_coverage, cell: "{stated_coverage}"}
            - {header: coverage, cell: "{coverage}"}
            - {header: coverage_low, label: "Coverage, low", cell: "{coverage_low}", missing: ""}
            - {header: coverage_high, label: "Coverage, high", cell: "{coverage_high}", missing: ""}
    columns:
      - name: model_id
        description: The respondent's id in models.csv; null for a pool or a group.
      - name: stated_coverage
        description: The chance that the interval claims, such as 0.9 from the 5% to the 95% quantile.
        config: {meta: {unit: share}}
      - name: n_intervals
        description: The number of such intervals that were stated.

  - name: recalibration
    description: >-
      One row per model with 20 resolved quantities in five families or more, scoring the pool of
      its runs before and after recalibration, on held-out questions.
    config:
      meta:
        export:
          file: recalibration
          title: Recalibration, judged on held-out questions
          needs: model with 20 or more resolved quantities
          note: >-
            These figures are of the pool of a model's runs, which is what priors recalibrates. Each
            tenth of its questions, in whole families, is adjusted by where the truth fell in the
            rest. The interval score (WIS) is in widths, and lower is
            better.{has_rounds:? Each question is taken in the last round that asked it.}
          order_by: [model_id]
          columns:
            - {header: "model_id", cell: "{model_id}"}
            - {header: "n_questions", cell: "{n_questions}"}
            - {header: "coverage_50", label: "50% coverage", cell: "{coverage_50:r4}"}
            - {header: "recalibrated_coverage_50", label: "50% coverage, recalibrated", cell: "{recalibrated_coverage_50:r4}"}
            - {header: "coverage_90", label: "90% coverage", cell: "{coverage_90:r4}"}
            - {header: "recalibrated_coverage_90", label: "90% coverage, recalibrated", cell: "{recalibrated_coverage_90:r4}"}
            - {header: "wis", label: "WIS", cell: "{wis:r4}"}
            - {header: "recalibrated_wis", label: "WIS, recalibrated", cell: "{recalibrated_wis:r4}"}
    columns:
      - name: coverage_50
        description: The share of the pooled 50% intervals that held the truth.
      - name: coverage_90
        description: The share of the pooled 90% intervals that held the truth.
      - name: recalibrated_coverage_50
        description: As coverage_50, after recalibration on other questions.
        config: {meta: {unit: share}}
      - name: recalibrated_coverage_90
        description: As coverage_90, after recalibration on other questions.
        config: {meta: {unit: share}}
      - {name: wis, config: {meta: {unit: widths}}}
      - name: recalibrated_wis
        description: As wis, after recalibration on other questions.
        config: {meta: {unit: widths}}

  - name: expert_weights
    description: One row per set and model, with its scores and weights in Cooke's classical model.
    config:
      meta:
        export:
          file: expert-weights
          title: Scores and weights in Cooke's classical model
          needs: *resolved
          note: >-
            Higher is better. With few questions the calibration score is noisy. A model that
            answered under half as many questions as the most complete one is left out. On five
            real sets of answers, these weights never did clearly better than equal ones on new
            questions.{has_rounds:? Each question is taken in the last round that asked it.}
          leave_out: max(n_questions) over (partition by set_id) < 10
          order_by: [set_id, -combined_score, model_id]
          columns:
            - {header: "set_id", cell: "{set_id}"}
            - {header: "model_id", cell: "{model_id}"}
            - {header: "n_questions", cell: "{n_questions}"}
            - {header: "calibration_score", cell: "{calibration_score}"}
            - {header: "information_score", cell: "{information_score}"}
            - {header: "equal_weight", cell: "{equal_weight}"}
            - {header: "global_weight", cell: "{global_weight}"}
            - {header: "n_effective", label: "Effective questions", cell: "{n_effective}"}
            - {header: "is_left_out", cell: "{is_left_out}"}
    columns:
      - name: equal_weight
        description: One over the number of models that are not left out.
        config: {meta: {unit: share}}
      - name: global_weight
        description: The model's share of the combined scores; null if all are zero.
        config: {meta: {unit: share}}
      - name: is_left_out
        description: >-
          Whether the model answered under half as many questions as the most complete one, and so
          has no scores and no weight.
      - name: n_effective
        description: The number of questions at which every model's calibration is judged.
      - name: levels
        description: The levels that all runs share, and that are scored, as fractions.
