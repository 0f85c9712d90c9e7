models:
  - name: int_cells_counted
    description: One row per specification and cell that has a slot, usable or not.
  - name: int_cells_pooled
    description: One row per specification and cell, with its mixture and variance split.
    data_tests:
      - holds:
          name: pooled_quantiles_ascend
          arguments:
            conditions:
              - pooled_p05 <= pooled_p25 and pooled_p25 <= pooled_p50
              - pooled_p50 <= pooled_p75 and pooled_p75 <= pooled_p95
              - isfinite(coalesce(width_90, 'nan'))
              - between_share between 0 and 1
  - name: int_cells_modelled
    description: One row per cell, with its REML, Bayes and transformed-normal summaries.
  - name: int_cells_prefixed
    description: One row per headline cell and number of first runs, with how far they miss.
  - name: int_models_resampled
    description: One row per model, with its Monte Carlo errors over the headline cells.
