models:
  - name: int_facts_counted
    description: One row per reading and subject, with a list of facts on runs and cost.
  - name: int_facts_ranked
    description: One row per specification and subject, with a list of facts on extremes and ranks.
  - name: int_facts_tested
    description: One row per specification and subject, with a list of facts on tests.
  - name: int_facts_named
    description: One row per specification and fact. Outside the readings, only findings are kept.
