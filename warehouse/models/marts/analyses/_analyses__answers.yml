models:
  - name: answers
    description: >-
      One flat row per run of any kind, for a regression that needs no join. Beside these columns,
      it has one for each factor, each of your labels, and each level that quantiles were stated at.
      A survey has persona_id too, and a column for each trait.
    config:
      meta:
        parquet: [arm, model_id, quantity_id, run_index]
        csv: true
        other_columns: A factor's level, one of your labels, a trait, or a quantile as it was stated.
    columns:
      - name: round
        description: The arm's round; null without rounds.
      - name: unit
        description: The quantity's unit; null if not stated.
      - name: family
        description: The group of near-duplicates that counts as one quantity; null if none.
      - name: is_usable
        description: Whether the run counts in the results.
      - name: unusable_reason
        description: Why it does not; null if it does.
      - name: asked_at
        description: When the question was asked, in UTC; null if unknown.
      - name: point
        description: The point, or the median, or an interval's middle; null for an event.
        config: {meta: {unit: own unit}}
      - name: lower
        description: The lower end of the stated 90% interval, or else of the outermost; null if none.
        config: {meta: {unit: own unit}}
      - name: upper
        description: The upper end of that interval.
        config: {meta: {unit: own unit}}
      - name: stated_coverage
        description: The chance that this interval claims, such as 0.9.
        config: {meta: {unit: share}}
      - name: probability
        description: >-
          The chance that the run gives an event. For ordered options, it is the expected place,
          from 0 for the first to 1 for the last.
        config: {meta: {unit: share}}
      - name: option
        description: The option that was picked, or is alone the likeliest. event_runs has each chance.
      - name: absolute_error
        description: >-
          The distance of the point, the stated median or the probability from the truth. Like the
          other scores, it is null without a truth, or if the respondent could know it.
        config: {meta: {unit: own unit}}
      - name: error
        description: The WIS over the quantity's yardstick, which compares across quantities.
        config: {meta: {unit: widths}}
      - name: is_covered
        description: Whether the truth lies from lower to upper.
      - name: brier
        description: The Brier score, or for ordered options the ranked probability score.
        config: {meta: {unit: score}}

  - name: arm_means
    description: >-
      One row per arm, model, set and unit, with the plain means of the answers in that unit. A
      quantity without a unit has a row of its own.
    config:
      meta:
        export:
          file: arm-means
          title: Mean answers and errors, in the questions' own units
          note: >-
            Each row is over the questions of a set that share a unit.{has_numbers:? For a number,
            the answer is its point, its median or its interval's middle.} Runs are averaged, then
            the questions of a family, and then families. The standard deviation (SD) is of all
            these answers, so it shows how they disagree, and is no interval of belief. Scores are
            over the questions with a true value.
          foremost: [-n_questions, -n_runs]
          foremost_are: those over the most questions
          order_by: [set_id, unit_name, quantity_id, model_id, arm]
          columns:
            - {header: set_id, cell: "{set_id}"}
            - {header: unit_name, label: Unit, cell: "{unit_name}", missing: ""}
            - {header: quantity_id, cell: "{quantity_id}", missing: ""}
            - {header: model_id, cell: "{model_id}"}
            - {header: arm, cell: "{arm}"}
            - {header: n_questions, cell: "{n_questions}"}
            - {header: n_runs, cell: "{n_runs}"}
            - {header: mean, cell: "{mean}"}
            - {header: sd, label: SD, cell: "{sd}"}
            - {header: n_scored, cell: "{n_scored}", is_csv_only: true}
            - {header: absolute_error, cell: "{absolute_error}", missing: ""}
            - {header: stated_coverage, cell: "{stated_coverage}", missing: ""}
            - {header: coverage, cell: "{coverage}", missing: ""}
    columns:
      - name: set_id
        description: The set of quantities. `all` has every question in the unit.
      - name: unit_name
        description: The unit that the questions share, or `probability` for events; null if none.
      - name: quantity_id
        description: The one quantity, where it has no unit; otherwise null.
      - name: n_questions
        description: The number of questions that the model answered.
      - name: mean
        description: The mean answer.
        config: {meta: {unit: own unit}}
      - name: sd
        description: The population standard deviation of the answers, over runs and questions.
        config: {meta: {unit: own unit}}
      - name: n_scored
        description: The number of those questions that are scored.
      - name: absolute_error
        description: The mean distance from the truth; null for intervals, which state no median.
        config: {meta: {unit: own unit}}
      - name: stated_coverage
        description: The chance that the intervals claim; null if there are none, or they differ.
        config: {meta: {unit: share}}
