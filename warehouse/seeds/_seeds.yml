# The registries here are the paper's study. Any other study brings its own, whose columns
# warehouse/study/registries/ defines. "Ghenis (2026)" is the paper; see the README.
seeds:
  - name: settings
    description: One row, holding what other studies keep in study.toml.
    config: &registry {meta: {is_registry: true}}
  - name: models
    description: >-
      One row per model, in registry order. Names, labs, waves and harness settings are from Ghenis
      (2026), Table A16 and its model registry. Predecessors are model-labelled, from the models'
      names.
    config: *registry
  - name: quantities
    description: >-
      One row per quantity. Ids, names, bounds and review ranges are from Ghenis (2026), Tables 3
      and A20. The definitions are ours; the prompts that were sent are in the prompts mart.
    config: *registry
  - name: arms
    description: One row per protocol of Ghenis (2026), described in our words.
    config: *registry
  - name: factors
    description: One row per level of a factor. The paper has none.
    config: *registry
  - name: rounds
    description: One row per time that the questions were asked. The paper has none.
    config: *registry
  - name: context
    description: One row per quantity and round that has text for its prompt. The paper has none.
    config: *registry
  - name: personas
    description: One row per persona of a survey, with its traits. The paper has none.
    config: *registry
  - name: sets
    description: One row per set of quantities, with the labels of Ghenis (2026).
    config: *registry
  - name: scores
    description: >-
      One row per release, model and score of PolicyEngine's PolicyBench (US, no tools), in percent,
      as archived by Ghenis (2026).
    config: *registry
  - name: predictors
    description: One row per score, giving its labels and its place in the tables.
    config: *registry
  - name: claims
    description: >-
      One row per numeric statement of Ghenis (2026), in our words, with the fact that it should
      equal. The reasons are model-written.
    config: *registry
  - name: findings
    description: One row per sentence with which the study opens its report.
    config: *registry
  - name: accepted_issues
    description: >-
      One row per kind of data issue that the study has reviewed, with its count and the reason.
      The reasons for the paper's study are model-written.
    config: *registry

  - name: failure_patterns
    description: >-
      One row per phrase that gives an imported error its class; the first match wins.
      Model-labelled, from the errors in the paper's archive.
  - name: finding_ranks
    description: >-
      One row per topic of a finding, or per place in a topic, in the order in which findings may
      open the report. One is a headline only if it comes no later than its `last_headline`.
  - name: fact_kinds
    description: >-
      One row per kind of fact, with its label and whether facts.csv lists it. Its Python format is
      null where that follows from each fact's unit.
    config:
      column_types: {number_format: varchar}
  - name: simulator_parameters
    description: >-
      One row per parameter of PolicyEngine US or OG-Core that a quantity can set. Of the forms of
      one choice, only one may be set, and the first is the default.
    config:
      column_types: {n_copies: integer, lowest_allowed: double, highest_allowed: double}
