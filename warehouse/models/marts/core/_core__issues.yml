models:
  - name: data_issues
    description: >-
      One row per finding that a reader of the study should know of. Each kind is a dbt warning
      unless the study has accepted it, and none stops the build.
    data_tests:
      - no_issue: {name: no_incomplete_cell, arguments: {issue: incomplete_cell}}
      - no_issue: {name: no_several_wordings, arguments: {issue: several_wordings}}
      - no_issue: {name: no_missing_clarification, arguments: {issue: missing_clarification}}
      - no_issue: {name: no_outside_support, arguments: {issue: outside_support}}
      - no_issue:
          name: no_served_model_changed
          arguments: {issue: served_model_changed several_hosts}
      - no_issue:
          name: no_changed_protocol
          arguments:
            issue: >-
              mixed_protocols several_protocols quantity_changed arm_changed unregistered_arm
              asked_after_resolution persona_changed
      - no_issue:
          name: no_likely_slip
          arguments:
            issue: >-
              extra_runs unit_slip truth_outside_support truth_on_bound spans_magnitudes few_shared_levels
              levels_taken_away zero_on_log no_answer_code far_from_others
      - no_issue:
          name: no_misleading_cell
          arguments: {issue: signs_cancel too_few_runs}
      - no_issue: {name: no_rejected_line, arguments: {issue: rejected_line}}
    columns:
      - name: issue
        description: The kind of finding. docs/warehouse.md lists the kinds.
      - name: arm
        description: The arm concerned; null if the finding holds for all arms.
      - name: model_id
        description: The model concerned; null if the finding is about no one model.
      - name: quantity_id
        description: The quantity concerned; null if the finding is about no one quantity.
      - name: run_index
        description: The run concerned; null if the finding is about no one run.
      - name: detail
        description: The finding, in a sentence.
      - name: is_accepted
        description: Whether accepted_issues.csv allows at least as many of this kind as there are.
      - name: accepted_reason
        description: The reason that accepted_issues.csv gives for this kind; null if it gives none.
