# Each int_findings model has those columns of key_findings that apply. A finding that may be a
# headline has a `topic`, and a `place` within it, which the seed finding_ranks turns into a rank.
# One that `is_qualifier` has the topic and the place of the finding that it follows.
models:
  - name: int_tests_adjusted
    description: One row per test that the study could call clear, with its adjusted p-value.
  - name: int_findings_of_beliefs
    description: One row per finding on what the models believe, and on where they disagree.
  - name: int_levels_told
    description: One row per average or question that the findings tell of a level or a round.
  - name: int_findings_of_levels
    description: One row per finding on a level or a round.
  - name: int_findings_of_interactions
    description: One row per finding that an effect depends on another factor, or on the model.
  - name: int_findings_of_skill
    description: One row per finding on who is most accurate, for each kind of question.
  - name: int_findings_of_absentees
    description: One row per arm in which respondents that the ranking lacks last met others.
  - name: int_findings_of_confidence
    description: One row per kind of question, on who is overconfident.
  - name: int_findings_of_surveys
    description: One row per way in which the models may differ from the people.
