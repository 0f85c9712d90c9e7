# "Ghenis (2026)" is the paper; see the README.
seeds:
  - name: specifications
    description: One row per way of analysing the same replies. docs/paper-method.md explains each.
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
  - name: published_harness
    description: >-
      One row per model of Ghenis (2026), Table A16, with how its archived answers were asked for.
      The archive holds no requests to read that from.
    config:
      column_types: {temperature: double, reasoning_effort: varchar}
  - name: literature
    description: >-
      One row per figure of a meta-analysis. All but Neisser's are from meta-analysis.cz, kept by
      Tomáš Havránek and Zuzana Iršová (CC BY 4.0). The match to our quantities is model-labelled.
    config:
      column_types: {estimate: double, estimate_lower: double, estimate_upper: double}
  - name: paper_fact_kinds
    description: >-
      One row per kind of figure that only the paper's tables have, as in the seed fact_kinds, with
      what of it the robustness check compares.
    config:
      column_types: {number_format: varchar}
