models:
  - name: skill
    description: >-
      One row per arm and respondent, saying how well it forecast the quantities with a true value.
      A respondent is a model, a person, or the pool of a group.
    config:
      meta:
        export:
          file: skill
          title: Who forecasts best
          needs: answers on a quantity with a true_value
          note: >-
            Relative skill is a respondent's interval score over the others', on the questions that
            they share. Lower is better: 0.8 is a score 20% below the typical respondent's. Coverage
            is the share of its intervals that held the truth. The low and high ends are of 95%
            intervals.
          order_by: [arm, relative_skill, respondent_name]
          columns:
            - {header: arm, cell: "{arm}"}
            - {header: respondent_name, cell: "{respondent_name}"}
            - {header: model_id, cell: "{model_id}", missing: "", is_csv_only: true}
            - {header: group, cell: "{group}", missing: "", is_csv_only: true}
            - {header: n_questions, cell: "{n_questions}"}
            - {header: relative_skill, cell: "{relative_skill}", missing: ""}
            - {header: relative_skill_low, label: "Skill, low", cell: "{relative_skill_low}", missing: ""}
            - {header: relative_skill_high, label: "Skill, high", cell: "{relative_skill_high}", missing: ""}
            - {header: stated_coverage, cell: "{stated_coverage}", missing: ""}
            - {header: coverage, cell: "{coverage}", missing: ""}
            - {header: coverage_low, label: "Coverage, low", cell: "{coverage_low}", missing: ""}
            - {header: coverage_high, label: "Coverage, high", cell: "{coverage_high}", missing: ""}
            - {header: remark, cell: "{remark}", missing: ""}
    columns:
      - {name: arm, description: '{{ doc("arm") }}'}
      - &name
        name: respondent_name
        description: The respondent's display name, or "Pool of" and the name of a group.
      - &id
        name: model_id
        description: The respondent's id in models.csv; null for the pool of a group.
      - {name: group, description: '{{ doc("group") }}'}
      - {name: n_questions, description: '{{ doc("n_questions") }}'}
      - name: relative_skill
        description: >-
          The geometric mean of the respondent's score over each other's, on the questions that the
          two share. A score is the WIS in yardsticks. Lower is better, and 1 is typical.
      - name: relative_skill_low
        description: The lower end of its 95% jackknife interval; null if `remark` says why not.
      - name: relative_skill_high
        description: The upper end of its 95% jackknife interval; null like the lower.
      - name: stated_coverage
        description: >-
          The chance that the judged intervals claim: 0.9, or that of the outermost shared levels
          where 5% and 95% are not shared. Null if fewer than two levels are.
      - name: coverage
        description: The fraction of those intervals that held the truth; null like stated_coverage.
      - name: coverage_low
        description: The lower end of Wilson's 95% interval for the coverage.
      - name: coverage_high
        description: The upper end of Wilson's 95% interval for the coverage.
      - name: remark
        description: Why the relative skill has no interval; null if it has one.

  - name: skill_pairs
    description: >-
      One row per arm and two respondents that share a scored question, in both orders, comparing
      the first with the other.
    columns:
      - {name: arm, description: '{{ doc("arm") }}'}
      - *name
      - *id
      - {name: group, description: '{{ doc("group") }}'}
      - {<<: *name, name: other_respondent_name}
      - {<<: *id, name: other_model_id}
      - {name: other_group, description: '{{ doc("group") }}'}
      - name: n_questions
        description: The number of scored questions that both answered.
      - name: relative_skill
        description: >-
          The first's mean score over the other's, so below 1 the first is better. Null if only the
          other's is zero.
      - name: relative_skill_low
        description: >-
          The lower end of its 95% jackknife interval. Null with under ten questions, or under two
          on which both scores are above zero.
      - name: relative_skill_high
        description: The upper end of its 95% jackknife interval; null like the lower.
      - name: p_value
        description: The two-sided p-value of equal skill, not adjusted; null like the interval.
