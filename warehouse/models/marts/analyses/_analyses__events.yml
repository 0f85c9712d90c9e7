models:
  - name: event_calibration
    description: One row per arm and model, scoring its probabilities for the events that resolved.
    config:
      meta:
        export:
          file: event-calibration
          title: Scores on events and options
          needs: probabilities for an event with a true_value
          note: >-
            Each run is scored by itself, on the questions that the model answered before they
            resolved, so compare models in the table skill. Lower scores are better. The Brier score
            is the mean squared error of the probabilities, and always saying 50% gives 0.25. For
            ordered options, the ranked probability score takes its place. It is
            also given for the mean and for the median of a model's runs. Overconfidence is the
            chance given to the likeliest outcome, less the share in which that came about. For the
            log score, probabilities are held between 0.001 and 0.999, and Held counts those that
            were.
          order_by: [arm, brier, model_name]
          columns:
            - {header: arm, cell: "{arm}"}
            - {header: model_name, cell: "{model_name}"}
            - {header: model_id, cell: "{model_id}", is_csv_only: true}
            - {header: n_questions, cell: "{n_questions}"}
            - {header: brier, label: Score, cell: "{brier}"}
            - {header: log_score, cell: "{log_score}"}
            - {header: miscalibration, cell: "{miscalibration}", missing: "", is_csv_only: true}
            - {header: discrimination, cell: "{discrimination}", missing: "", is_csv_only: true}
            - {header: uncertainty, cell: "{uncertainty}", missing: "", is_csv_only: true}
            - {header: n_held, cell: "{n_held}"}
            - {header: brier_of_mean, label: Of the mean, cell: "{brier_of_mean}"}
            - {header: brier_of_median, label: Of the median, cell: "{brier_of_median}"}
            - {header: overconfidence, cell: "{overconfidence}"}
            - {header: overconfidence_low, label: "Overconfidence, low", cell: "{overconfidence_low}", missing: ""}
            - {header: overconfidence_high, label: "Overconfidence, high", cell: "{overconfidence_high}", missing: ""}
            - {header: p_holm, label: "Adjusted p", cell: "{p_holm}", missing: ""}
            - {header: score_name, label: The score is, cell: "{score_name}"}
    columns:
      - name: brier
        description: >-
          The mean squared difference between a run's probability and the truth, 0 or 1. For
          unordered options it is half the sum of these, and for ordered ones the ranked probability
          score.
        config: {meta: {unit: score}}
      - name: score_name
        description: Which of those scores `brier` is.
      - name: brier_of_mean
        description: The Brier score of the mean of the model's runs on each question.
        config: {meta: {unit: score}}
      - name: brier_of_median
        description: The Brier score of the median of the model's runs on each question.
        config: {meta: {unit: score}}
      - name: overconfidence
        description: >-
          The chance given to the likelier outcome, less whether it came about. A model that says
          90% and is right 70% of the time has 0.2.
        config: {meta: {unit: change of share}}
      - name: overconfidence_low
        description: The lower end of its 95% interval; null without five families of each outcome.
        config: {meta: {unit: change of share}}
      - name: overconfidence_high
        description: The upper end of that interval; null like the lower.
        config: {meta: {unit: change of share}}
      - name: p_value
        description: The two-sided p-value of no overconfidence, not adjusted; null like the interval.
      - name: log_score
        description: >-
          The mean of minus the natural log of the chance given to what happened, with that chance
          held between 0.001 and 0.999.
        config: {meta: {unit: score}}
      - name: miscalibration
        description: >-
          How much lower the Brier score would be with the recalibrated probabilities of
          event_reliability. Chance alone makes it 0.05 at 20 questions. Null with fewer.
        config: {meta: {unit: score}}
      - name: discrimination
        description: >-
          How much lower that recalibrated score is than the uncertainty; null like miscalibration.
        config: {meta: {unit: score}}
      - name: uncertainty
        description: >-
          The Brier score of always stating the share of events that happened; null like
          miscalibration.
        config: {meta: {unit: score}}
      - name: n_held
        description: The number of runs whose probability was held for the log score.
      - name: mean_probability
        description: The mean of the probabilities that were stated.
        config: {meta: {unit: share}}
      - name: observed_share
        description: The share of these events that happened.
        config: {meta: {unit: share}}

  - name: event_reliability
    description: >-
      One row per arm, model and probability that it stated, for models with 20 scored events or
      more. The recalibrated probability, drawn against the stated one, is the reliability curve.
      Unordered options give each one's chance, and ordered ones the chance of each or a later one.
    columns:
      - name: probability
        description: A run's probability.
        config: {meta: {unit: share}}
      - name: n_questions
        description: The number of scored events that the model gave this probability.
      - name: observed_share
        description: The share of those events that happened.
        config: {meta: {unit: share}}
      - name: recalibrated_probability
        description: >-
          The isotonic fit: the best estimate of that share that never falls as the probability
          rises.
        config: {meta: {unit: share}}

  - name: event_contrasts
    description: >-
      One row per cell of an event, or option of a cell, that its baseline arm also has, as arm_contrasts is for numbers.
    columns:
      - name: baseline_arm
        description: The arm that this one is compared with.
      - name: baseline_probability
        description: The cell's probability in the baseline arm.
        config: {meta: {unit: share}}
      - name: probability
        description: Its probability in this arm.
        config: {meta: {unit: share}}
      - name: shift
        description: The arm's probability less the baseline's.
        config: {meta: {unit: change of share}}
      - name: shift_low
        description: >-
          The lower end of its 95% interval; null unless both cells have two runs, and the model's
          runs vary somewhere.
        config: {meta: {unit: change of share}}
      - name: shift_high
        description: The upper end of its 95% interval; null like the lower.
        config: {meta: {unit: change of share}}
      - name: p_value
        description: The two-sided p-value of no shift, not adjusted; null like the interval.
      - name: p_bh
        description: That p-value after the Benjamini-Hochberg adjustment over the events of all arms.
        config: {meta: {unit: p-value}}
