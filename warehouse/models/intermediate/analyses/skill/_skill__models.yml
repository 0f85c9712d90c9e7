models:
  - name: int_events_scored
    description: One row per run and per cell of an event with a truth, with its Brier score.
  - name: int_fields_formed
    description: One row per arm, scored outcome and model, with the field that it is part of.
  - name: int_respondents_scored
    description: One row per arm, scored outcome, respondent and question, with its score.
  - name: int_respondents_paired
    description: >-
      One row per arm, scored outcome and two respondents that share a question, each with itself
      too.
  - name: int_respondents_rated
    description: One row per arm, scored outcome and respondent, with its skill against the field.
  - name: int_respondents_described
    description: One row per arm, scored outcome and respondent, with its name and its coverage.
