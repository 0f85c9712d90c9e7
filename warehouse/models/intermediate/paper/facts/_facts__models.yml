models:
  - name: int_paper_facts_listed
    description: One row per specification and subject, with a list of facts on tests, taxes or tails.
  - name: int_paper_facts_named
    description: One row per specification and fact. Outside the readings, only findings are kept.
  - name: int_claims_reread
    description: One row per claim of the paper, with its fact and its verdict in both readings.
  - name: int_findings_reread
    description: The row of key_findings on what re-reading changed, if it changed anything.
