models:
  - name: int_cells_mixed
    description: One row per cell and distinct choice of numbers and tails, with its mixture.
  - name: int_paper_cells_pooled
    description: One row per specification and cell, with its center, interval and variances.
    data_tests:
      - holds:
          name: the_papers_pooled_quantiles_ascend
          arguments:
            conditions:
              - pooled_p05 <= pooled_p25 and pooled_p25 <= pooled_p50
              - pooled_p50 <= pooled_p75 and pooled_p75 <= pooled_p95
              - isfinite(coalesce(width_90, 'nan'))
              - between_share between 0 and 1
  - name: int_cells_modelled
    description: One row per cell, with its REML and Bayes summaries.
