data_tests:
  - name: cells_have_one_prompt
    description: >-
      A cell holds answers to different prompts, or with and without personas. Withdraw one import
      with `beliefs import --retract`, and import it again with --arm.
  - name: runs_are_registered
    description: >-
      Some answers are of a model, quantity or persona that has no row. If you renamed it, put the
      old id in the new row's former_ids. To leave it out, put its row back with is_excluded set to
      true.
  - name: core_tier_keeps_its_grain
    description: &grain A dbt model has a key that is repeated or null.
  - {name: analyses_tier_keeps_its_grain, description: *grain}
