models:
  - name: int_effects_named
    description: >-
      One row per name of an effect or an interaction, with its interval and its p-values. A detail
      is about one model, or about one of many questions.
  - name: int_scores_named
    description: >-
      One row per name of a skill, a coverage or a Brier score, in the form of int_effects_named. A
      detail is about a pair, a named round, or an interval other than the one that is judged.
  - name: int_gaps_named
    description: >-
      One row per name of a survey's gap or distance, in the same form. A detail is about a named
      arm or round.
