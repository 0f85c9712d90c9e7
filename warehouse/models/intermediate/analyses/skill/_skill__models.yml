models:
  - name: int_events_scored
    description: One row per run of an event with a truth, with its Brier score.
  - name: int_statements_scored
    description: One row per yes/no statement that such a run makes, with its truth.
  - name: int_runs_scored
    description: One row per run of either kind that has a score.
  - name: int_fields_formed
    description: One row per arm, scored outcome and model, with the field that it is part of.
  - name: int_pools_formed
    description: One row per arm, question and pool of a group or a field, with its quantiles.
  - name: int_respondents_scored
    description: One row per arm, scored outcome, respondent and question, with its score.
  - name: int_respondents_described
    description: One row per arm, scored outcome and respondent, with where it is ranked.
  - name: int_respondents_rated
    description: One row per arm, scored outcome and respondent, with its skill against the field.
  - name: int_pairs_tested
    description: One row per arm, scored outcome and two respondents that are compared, both ways.
  - name: int_intervals_checked
    description: One row per arm, respondent and interval that it states, with its coverage.
  - name: int_confidence_tested
    description: One row per arm, scored outcome and model, testing whether it is too sure.
