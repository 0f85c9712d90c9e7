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

# `--vars '{reading: corrected}'` chooses what the paper's tables are made from.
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
  - "{{ finish_build(results) }}"

seeds:
  beliefs:
    +schema: seeds
    +full_refresh: true
    accepted_issues: {+tags: needs_accepted_issues}
    claims: {+tags: needs_claims}
    context: {+tags: needs_context}
    factors: {+tags: needs_factors}
    findings: {+tags: needs_findings}
    personas: {+tags: needs_personas}
    predictors: {+tags: needs_predictors}
    rounds: {+tags: needs_rounds}
    scores: {+tags: needs_scores}
    sets: {+tags: needs_sets}

# Each layer has a folder for each tier: core, analyses and paper. A study without the paper's tables
# gets a project without the folders called paper, so nothing here may configure those. A tag
# `needs_…` marks a model that has no rows without such data; see warehouse/building/needs.py.
models:
  beliefs:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
      core: {+tags: core}
    intermediate:
      +schema: intermediate
      core:
        +tags: core
        issues:
          int_prompts_checked: &replies {+tags: needs_replies}
        reading:
          int_runs_read: &largest
            # Free the old copy's blocks first, or each rebuild would need room for both copies.
            +pre-hook: "drop table if exists {{ this }}; checkpoint"
          int_attempts_parsed: *largest
          int_events_read: &events {+tags: needs_events}
      analyses:
        +tags: analyses
        calibration: &truths {+tags: needs_truths}
        costs: *replies
        skill:
          +tags: needs_truths
          int_events_scored: *events
          int_statements_scored: *events
        survey: &personas {+tags: needs_personas}
        effects:
          int_personas_compared: &both {+tags: [needs_arms, needs_personas]}
          int_personas_paired: *both
          int_arms_compared: &arms {+tags: needs_arms}
          int_cells_contrasted: *arms
          int_cells_paired: *arms
          int_effects_tested: *arms
          int_families_compared: *arms
          int_interactions_tested: *arms
          int_levels_described: *arms
          int_movements_tested: *arms
          int_questions_tested: *arms
        facts:
          int_effects_named: *arms
          int_gaps_named: *personas
          int_scores_named: *truths
        findings:
          int_findings_of_absentees: *truths
          int_findings_of_interactions: *arms
          int_findings_of_levels: *arms
          int_levels_told: *arms
          int_findings_of_confidence: *truths
          int_findings_of_skill: *truths
          int_findings_of_surveys: *personas
    marts:
      core:
        +tags: core
        runs: *largest
        event_beliefs: *events
        prompts: *replies
        event_cells: *events
        event_runs: *events
      analyses:
        +tags: analyses
        citations: {<<: *largest, +tags: needs_replies}
        citation_coverage: *replies
        costs: *replies
        redraw_effects: *replies
        works_cited: *replies
        claim_checks: {+tags: needs_claims}
        arm_contrasts: *arms
        effects: *arms
        event_contrasts: {+tags: [needs_arms, needs_events]}
        interactions: *arms
        question_effects: *arms
        study_plans: *arms
        calibration: *truths
        calibration_scores: *truths
        coverage: *truths
        event_calibration: &scored_events {+tags: [needs_truths, needs_events]}
        event_reliability: *scored_events
        expert_weights: *truths
        recalibration: *truths
        skill: *truths
        skill_pairs: *truths
        survey_gaps: *personas
        trait_gaps: *personas
        trait_means: *personas
