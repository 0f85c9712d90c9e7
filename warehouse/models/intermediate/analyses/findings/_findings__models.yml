models:
  - name: int_findings_compared
    description: >-
      One row per finding on a level or a round. Like its sibling, it has those columns of
      key_findings that apply, and a `priority` if it may be a headline.
  - name: int_findings_scored
    description: One row per finding on who forecasts best, for each kind of question.
