models:
  - name: int_outcomes_measured
    description: One row per specification, model and outcome of the cross-model tests.
    data_tests:
      - grain: {arguments: {columns: [spec_id, model_id, outcome_id]}}
  - name: int_scores_selected
    description: One row per registered model and score in the chosen release.
    data_tests:
      - grain: {arguments: {columns: [model_id, score_id]}}
  - name: int_scores_ranked
    description: One row per model in each sample for which a score meets an outcome.
    data_tests:
      - grain: {arguments: {columns: [spec_id, analysis, subset, score_id, outcome_id, model_id]}}
  - name: int_scores_correlated
    description: One row per score and outcome, with Spearman's rho and its permutation test.
    data_tests:
      - grain: {arguments: {columns: [score_id, outcome_id]}}
  - name: int_countries_contrasted
    description: One row per specification and outcome, testing two countries' medians.
    data_tests:
      - grain: {arguments: {columns: [spec_id, outcome_id]}}
