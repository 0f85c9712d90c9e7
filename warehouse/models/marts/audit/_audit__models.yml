models:
  - name: data_issues
    description: >-
      One row per finding that a reader of the study should know of. Each kind is a dbt warning, and
      none stops the build.
    data_tests:
      - grain: {arguments: {columns: ["(issue, arm, model_id, quantity_id, run_index, detail)"]}}
      - no_issue: {name: no_incomplete_cell, arguments: {issue: incomplete_cell}}
      - no_issue: {name: no_misrecorded_run, arguments: {issue: misrecorded_run}}
      - no_issue: {name: no_several_wordings, arguments: {issue: several_wordings}}
      - no_issue: {name: no_missing_clarification, arguments: {issue: missing_clarification}}
      - no_issue: {name: no_outside_support, arguments: {issue: outside_support}}
      - no_issue: {name: no_rejected_line, arguments: {issue: rejected_line}}
    columns: []

  - name: failures
    description: One row per arm, model and class of failure, counting attempts.
    data_tests:
      - grain: {arguments: {columns: [arm, model_id, failure_class]}}
    columns: []
