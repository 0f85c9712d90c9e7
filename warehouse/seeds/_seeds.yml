# The first eight seeds are the paper's study. Any other study brings its own, and
# docs/study-files.md describes their columns. "Ghenis (2026)" is the paper; see the README.
seeds:
  - name: settings
    description: One row, holding what other studies keep in study.toml.
    config:
      column_types:
        {title: varchar, reading: varchar, runs: integer, score_release: varchar,
         is_synthetic: boolean}
  - name: models
    description: >-
      One row per model, in registry order. Names, labs, waves and harness settings are from Ghenis
      (2026), Table A16 and its model registry. Predecessors are model-labelled, from the models'
      names.
    config:
      column_types:
        {model_id: varchar, litellm_model: varchar, name: varchar, organization: varchar,
         country: varchar, wave: varchar, is_frontier: boolean, predecessor_id: varchar,
         api_base: varchar, api_key_env: varchar, mechanism: varchar, max_tokens: integer,
         temperature: varchar, reasoning_effort: varchar, samples_per_request: integer,
         system_message: varchar, timeout: double, input_usd_per_mtok: double,
         output_usd_per_mtok: double, provider_path: varchar, max_tokens_note: varchar,
         reasoning_note: varchar, notes: varchar}
  - name: quantities
    description: >-
      One row per quantity. Ids, names, bounds and review ranges are from Ghenis (2026), Tables 3
      and A20. The definitions are ours; the prompts that were sent are in the prompts mart.
    config:
      column_types:
        {quantity_id: varchar, name: varchar, definition: varchar, interpretation: varchar,
         population: varchar, unit: varchar, lower_support: double, upper_support: double,
         sets: varchar, sign_clarifier: varchar, review_lower: double, review_upper: double,
         review_source: varchar, true_value: double, true_value_source: varchar, notes: varchar}
  - name: arms
    description: One row per protocol of Ghenis (2026), described in our words.
    config:
      column_types:
        {arm: varchar, baseline: varchar, models: varchar, quantities: varchar,
         clarification: varchar, mechanism: varchar, max_tokens: integer, has_tools: boolean,
         is_sign_reversed: boolean, uses_template: boolean, notes: varchar}
  - name: sets
    description: One row per set of quantities, with the labels of Ghenis (2026).
    config:
      column_types: {set_id: varchar, role: varchar, name: varchar, short_name: varchar}
  - name: scores
    description: >-
      One row per release, model and score of PolicyEngine's PolicyBench (US, no tools), in percent,
      as archived by Ghenis (2026).
    config:
      column_types: {release: varchar, model_id: varchar, score_id: varchar, score: double}
  - name: predictors
    description: One row per score, giving its labels and its place in the tables.
    config:
      column_types: {score_id: varchar, name: varchar, short_name: varchar, is_headline: boolean}
  - name: claims
    description: >-
      One row per numeric statement of Ghenis (2026), in our words, with the fact that it should
      equal.
    config:
      column_types:
        {claim_id: varchar, section: varchar, statement: varchar, fact_id: varchar, stated: varchar}

  - name: specifications
    description: One row per way of analysing the same replies. docs/methods.md explains each.
    config:
      column_types: {spec_id: varchar}
  - name: tax_scenarios
    description: >-
      One row per scenario of Ghenis (2026), Table A13. An empty pareto_a stands for the estimate
      from incomes.
    config:
      column_types: {pareto_a: double, gamma: double}
  - name: flat_tax_rates
    description: One row per rate of Ghenis (2026), Table A12.
    config:
      column_types: {flat_rate: double}
  - name: published_incomes
    description: >-
      One row of rounded figures from Ghenis (2026), Tables 4 and A12, which stand in for its
      unpublished microdata.
    config:
      column_types:
        {threshold_usd: double, tail_mean_usd: double, demogrant_rate: double,
         demogrant_usd: double, income_p10_usd: double, income_p50_usd: double,
         income_p90_usd: double, gini: double}
  - name: failure_patterns
    description: >-
      One row per phrase that gives an imported error its class; the first match wins.
      Model-labelled, from the errors in the paper's archive.
  - name: fact_kinds
    description: One row per kind of headline figure, with its label and its Python format.
    config:
      column_types: {number_format: varchar}
  - name: literature
    description: >-
      One row per figure of a meta-analysis. All but Neisser's are from meta-analysis.cz, kept by
      Tomáš Havránek and Zuzana Iršová (CC BY 4.0). The match to our quantities is model-labelled.
    config:
      column_types: {estimate: double, estimate_lower: double, estimate_upper: double}
  - name: simulator_parameters
    description: >-
      One row per parameter of PolicyEngine US or OG-Core that a quantity can set. Of the forms of
      one choice, only one may be set, and the first is the default.
    config:
      column_types: {n_copies: integer, lowest_allowed: double, highest_allowed: double}
