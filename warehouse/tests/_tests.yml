data_tests:
  - name: cells_have_one_prompt
    description: >-
      A cell holds answers to different prompts. Withdraw one import with `beliefs import
      --retract`, and import it again with --arm.
  - name: runs_are_registered
    description: >-
      Some runs are of a model or quantity that is not registered. Add it to models.csv or
      quantities.csv, or withdraw its import with `beliefs import --retract`.
  - name: core_tier_keeps_its_grain
    description: &grain A dbt model has a key that is repeated or null.
  - {name: analyses_tier_keeps_its_grain, description: *grain}
  - {name: paper_tier_keeps_its_grain, description: *grain}
