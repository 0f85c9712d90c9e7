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

# `--vars '{reading: corrected}'` overrides the reading in the settings seed.
vars:
  eti_quantity_id: tax.elasticity_of_taxable_income.top_earners
  tax_rate_quantity_id: tax.capital_gains_realizations.elasticity
  net_of_tax_quantity_id: tax.capital_gains_realizations.elasticity.net_of_tax_rate
  runs_per_slice: 100000  # see the macro in_slice
  # The paper's random seeds.
  implied_tau_seed: 0
  resampling_seed: 20260707
  permutation_seed: 20260708

on-run-start:
  - "{{ start_build() }}"
on-run-end:
  - "{{ export_tables(results) }}"

seeds:
  beliefs:
    +schema: seeds
    +full_refresh: true

# Each layer has a folder for each tier: core, analyses and paper.
models:
  beliefs:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
      core: {+tags: core}
      paper: {+tags: paper}
    intermediate:
      +schema: intermediate
      core:
        +tags: core
        reading:
          int_runs_read: &largest
            # Free the old copy's blocks first, or each rebuild would need room for both copies.
            +pre-hook: "drop table if exists {{ this }}; checkpoint"
          int_attempts_parsed: *largest
        pooling:
          int_cells_pooled: *largest
      analyses:
        +tags: analyses
        ranking:
          int_cells_ranked: *largest
      paper: {+tags: paper}
    marts:
      core:
        +tags: core
        runs: *largest
      analyses:
        +tags: analyses
        citations: *largest
      paper: {+tags: paper}
