models:
  - name: int_cells_measured
    description: One row per cell and outcome, with the mean and the variance of its runs.
  - name: int_arms_compared
    description: One row per test of a factor, stratum and arm, with the arm's level there.
  - name: int_movements_tested
    description: One row per test of a factor, outcome and model (or all), with its movement.
  - name: int_cells_contrasted
    description: One row per cell and outcome that its baseline has too, testing the difference.
