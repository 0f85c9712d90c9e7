models:
  - name: int_forecasts_scored
    description: One row per run, and per cell, of a quantity with a true value.
  - name: int_experts_assessed
    description: One row per set, model and resolved quantity, as Cooke's model sees the answer.

  - name: int_runs_rescored
    description: One row per scored run and set of levels that its arm shares with another.
