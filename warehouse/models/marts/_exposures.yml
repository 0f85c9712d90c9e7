exposures:
  - name: report
    type: dashboard
    description: The static site in the study's report folder.
    owner: {name: beliefs}
    depends_on:
      - ref('arm_contrasts')
      - ref('calibration')
      - ref('calibration_scores')
      - ref('cell_standings')
      - ref('cells')
      - ref('claim_checks')
      - ref('costs')
      - ref('data_issues')
      - ref('expert_weights')
      - ref('facts')
      - ref('failures')
      - ref('literature_comparison')
      - ref('panel_beliefs')
      - ref('panel_models')
      - ref('panel_quantities')
      - ref('paper_harness_disclosure')
      - ref('paper_top_rate')
      - ref('prompts')
      - ref('robustness')
      - ref('runs')
      - ref('set_disagreements')
      - ref('specification_curves')
      - ref('study')
      - ref('works_cited')
