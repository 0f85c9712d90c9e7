name: beliefs
version: "1.0.0"
profile: beliefs
require-dbt-version: [">=1.11.0", "<1.12.0"]

model-paths: [warehouse/models]
macro-paths: [warehouse/macros]
seed-paths: [warehouse/seeds]
test-paths: [warehouse/tests]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  version_check: false
  log_level_file: info
  indirect_selection: buildable  # a test of many dbt models runs only if all are there

# `--vars '{reading: corrected}'` overrides the reading in the settings seed.
vars:
  eti_quantity_id: tax.elasticity_of_taxable_income.top_earners
  tax_rate_quantity_id: tax.capital_gains_realizations.elasticity
  net_of_tax_quantity_id: tax.capital_gains_realizations.elasticity.net_of_tax_rate
  # The paper's random seeds.
  implied_tau_seed: 0
  resampling_seed: 20260707
  permutation_seed: 20260708

on-run-end:
  - "{{ export_tables(results) }}"

seeds:
  beliefs:
    +schema: seeds
    +full_refresh: true

models:
  beliefs:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      reading:
        int_runs_read: &largest
          # Free the old copy's blocks first, or each rebuild would need room for both copies.
          +pre-hook: "drop table if exists {{ this }}; checkpoint"
        int_attempts_parsed: *largest
      pooling:
        int_cells_pooled: *largest
      ranking:
        int_cells_ranked: *largest
    marts:
      audit:
        citations: *largest
      core:
        runs: *largest
