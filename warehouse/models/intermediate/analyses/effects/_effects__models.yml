models:
  - name: int_runs_measured
    description: One row per run, outcome and basis on which that is measured, with its value.
  - name: int_cells_measured
    description: One row per cell, outcome and basis, with the mean and the variance of its runs.
  - name: int_arms_compared
    description: One row per factor and arm, with the arm that differs only in having its reference.
  - name: int_cells_paired
    description: One row per factor, cell and outcome, beside the same cell at the reference level.
  - name: int_families_compared
    description: One row per factor, level, outcome, model (or all) and family, averaging its pairs.
  - name: int_levels_described
    description: One row per factor, level, outcome and model (or all), with what it rests on.
  - name: int_effects_tested
    description: One row per factor, level, outcome and model (or all), testing its average effect.
  - name: int_interactions_tested
    description: One row per level, other level (or model) and outcome, testing their interaction.
  - name: int_questions_tested
    description: One row per factor, level, outcome, model (or all) and quantity, testing it alone.
  - name: int_movements_tested
    description: One row per factor, level, outcome and model (or all), with its movement.
  - name: int_cells_contrasted
    description: One row per cell and outcome that its baseline has too, testing the difference.
  - name: int_cells_crossed
    description: One row per cell and outcome whose variance is split, or whose arm is left out.
  - name: int_personas_paired
    description: >-
      One row per pair of cells, outcome and persona, with its value at the level and at the
      reference. One of them is null where other people saw each level.
  - name: int_personas_compared
    description: >-
      One row per level, outcome, model and question, and one for all questions, with the t test
      over personas.
