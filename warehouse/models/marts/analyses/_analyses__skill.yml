models:
  - name: skill
    description: >-
      One row per arm, kind of question and respondent, saying how accurate its answers were on
      the quantities with a true value. A respondent is a model, a person, a pool, or a group's
      average member. Skill is relative within one arm and round.
    config:
      meta:
        export:
          file: skill
          title: Who is most accurate
          needs: answers on a quantity with a true_value
          note: >-
            Relative skill is a respondent's error over the others', on the questions that they
            share.{has_numbers:? The error on a number is its interval score.}{has_events:? The
            error on an event is its Brier score.} Lower is better: 0.8 is 20% below the typical
            respondent's. It is relative within one arm and round, so compare those in the table
            effects. Each run is scored by itself. The low and high ends are of 95% intervals.
          foremost: [pool, relative_skill]
          foremost_are: the pools and the best respondents
          order_by: [kind, arm, field_id, relative_skill, respondent_name]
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
            - {header: n_families, cell: "{n_families}", missing: "", is_csv_only: true}
            - {header: pool, cell: "{pool}", missing: "", is_csv_only: true}
            - {header: field_id, cell: "{field_id}", missing: "", is_csv_only: true}
            - {header: runs_per_question, cell: "{runs_per_question}", missing: "", is_csv_only: true}
            - {header: kind, cell: "{kind}", only_if_varies: true}
    columns:
      - &id
        name: model_id
        description: The respondent's id in models.csv; null for a pool or a group.
      - name: relative_skill
        description: >-
          The geometric mean of the respondent's score over that of each member of the field, on the
          questions that the two share. A score is the WIS in yardsticks, or an event's Brier score.
          Lower is better, and 1 is typical. Null if it shares no question with a field.
        config: {meta: {unit: ratio}}
      - name: relative_skill_low
        description: The lower end of its 95% jackknife interval; null if `no_interval_reason` says why.
        config: {meta: {unit: ratio}}
      - name: relative_skill_high
        description: The upper end of its 95% jackknife interval; null like the lower.
        config: {meta: {unit: ratio}}
      - name: stated_coverage
        description: >-
          The chance that the judged intervals claim: 0.9, or that of the respondent's outermost
          levels where it lacks 5% and 95%. Null if it has fewer than two.
        config: {meta: {unit: share}}
      - name: remark
        description: >-
          What a reader should know of the row: why it has no interval, that it is outside the
          field, that there are several fields, or that one question decides its score. Null if
          nothing.
      - name: is_in_field
        description: >-
          Whether others are measured against it. That takes ten scored questions, or half as many
          as the most complete respondent.
      - name: field_id
        description: >-
          The field that it is measured against, known by its first model's id. Respondents that no
          shared questions link are of different fields, and cannot be ranked together. Null if
          none.
      - name: runs_per_question
        description: The mean number of its runs on a question; null for a pool or a group.
      - name: dominant_quantity_id
        description: >-
          The question that makes over half of its score; null if none, or with under three.
      - name: round
        description: The arm's round; null without rounds.
      - name: is_last_round
        description: Whether the arm is the main one, in the last round that has any scores.
      - name: is_ranked_here
        description: >-
          Whether the overview judges the respondent by this row. That is the main arm's last round,
          or for one who is absent there, the arm and round in which it last met others.
      - name: model_ids
        description: The members of a pool or a group; null for anyone else.

  - name: skill_pairs
    description: >-
      One row per arm, kind of question and two respondents that share a scored question, in both
      orders, comparing the first with the other. Past 100 respondents, each is set against the
      ten best only.
    config:
      meta:
        export:
          file: skill-pairs
          title: Each two respondents, head to head
          needs: two respondents on a quantity with a true_value
          leave_out: is_reversed or count(p_value) over () = 0
          note: >-
            Relative skill is the respondent's error over the other's, on the questions that they
            share, and the better of the two stands first.{has_numbers:? The error on a number is
            its interval score.}{has_events:? The error on an event is its Brier score.} The
            difference is clear if the p-value is under 0.05 once adjusted for all of the study's
            tests, which the 95% interval is not. Each pair is within one arm and round; the table
            effects compares those.
          foremost: [p_value]
          foremost_are: the pairs with the smallest p-values
          order_by: [kind, arm, respondent_name, relative_skill, other_respondent_name]
          columns:
            - {header: arm, cell: "{arm}", missing: ""}
            - {header: respondent_name, cell: "{respondent_name}", missing: ""}
            - {header: model_id, cell: "{model_id}", missing: "", is_csv_only: true}
            - {header: other_respondent_name, label: "Against", cell: "{other_respondent_name}", missing: ""}
            - {header: other_model_id, cell: "{other_model_id}", missing: "", is_csv_only: true}
            - {header: n_questions, cell: "{n_questions}", missing: ""}
            - {header: n_families, cell: "{n_families}", missing: "", is_csv_only: true}
            - {header: relative_skill, cell: "{relative_skill}", missing: ""}
            - {header: relative_skill_low, label: "Skill, low", cell: "{relative_skill_low}", missing: ""}
            - {header: relative_skill_high, label: "Skill, high", cell: "{relative_skill_high}", missing: ""}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: no_interval_reason, cell: "{no_interval_reason}", missing: "", is_csv_only: true}
            - {header: p_holm, label: "Adjusted p", cell: "{p_holm}", missing: ""}
            - {header: kind, cell: "{kind}", only_if_varies: true}
    columns:
      - *id
      - name: other_respondent_name
        description: The display name of the one that it is set against.
      - {<<: *id, name: other_model_id}
      - name: n_questions
        description: The number of scored questions that both answered.
      - name: relative_skill
        description: >-
          The first's mean score over the other's, so below 1 the first is better. Null if only the
          other's is zero.
        config: {meta: {unit: ratio}}
      - name: relative_skill_low
        description: The lower end of its 95% jackknife interval; null if `no_interval_reason` says why.
        config: {meta: {unit: ratio}}
      - name: relative_skill_high
        description: The upper end of its 95% jackknife interval; null like the lower.
        config: {meta: {unit: ratio}}
      - name: p_value
        description: The two-sided p-value of equal skill, not adjusted; null like the interval.
      - name: other_pool
        description: As pool, for the other.
      - name: field_id
        description: The field of which the first is a member or the pool; null if none.
      - name: other_field_id
        description: The same, for the other.
      - name: is_reversed
        description: Whether this is the pair's row with the worse first, which is not exported.
      - name: pair_kind
        description: >-
          What is compared: two `singles` (models or people), the average members of two `groups`, the `crowd`
          (the field's linear pool) against a respondent, or some `other` pair.
