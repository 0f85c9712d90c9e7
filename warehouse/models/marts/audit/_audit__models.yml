models:
  - name: data_issues
    description: >-
      One row per finding that a reader of the study should know of. Each kind is a dbt warning, and
      none stops the build.
    data_tests:
      - no_issue: {name: no_incomplete_cell, arguments: {issue: incomplete_cell}}
      - no_issue: {name: no_misrecorded_run, arguments: {issue: misrecorded_run}}
      - no_issue: {name: no_several_wordings, arguments: {issue: several_wordings}}
      - no_issue: {name: no_missing_clarification, arguments: {issue: missing_clarification}}
      - no_issue: {name: no_outside_support, arguments: {issue: outside_support}}
      - no_issue: {name: no_served_model_changed, arguments: {issue: served_model_changed}}
      - no_issue:
          name: no_misleading_cell
          arguments: {issue: signs_cancel end_set_by_bound too_few_runs}
      - no_issue: {name: no_rejected_line, arguments: {issue: rejected_line}}
    columns:
      - name: issue
        description: The kind of finding. docs/warehouse.md lists the kinds.
      - {name: arm, description: '{{ doc("arm") }}'}
      - name: model_id
        description: The model concerned; null if the finding is about no one model.
      - name: quantity_id
        description: The quantity concerned; null if the finding is about no one quantity.
      - name: run_index
        description: The run concerned; null if the finding is about no one run.
      - name: detail
        description: The finding, in a sentence.

  - name: failures
    description: One row per arm, model and class of failure, counting attempts.
    columns:
      - {name: arm, description: '{{ doc("arm") }}'}
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: wave, description: '{{ doc("wave") }}'}
      - name: failure_class
        description: Why the attempt gave no usable answer. docs/warehouse.md lists the classes.
      - name: n_attempts
        description: The number of attempts.

  - name: redraw_effects
    description: >-
      One row per arm and model, comparing slots that needed another attempt with first draws in the
      same cells.
    columns:
      - {name: arm, description: '{{ doc("arm") }}'}
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: n_cells, description: '{{ doc("n_cells") }}'}
      - name: n_first_draws
        description: >-
          The number of usable runs that came at the first attempt, in cells that have both kinds.
      - name: n_redrawn_runs
        description: The number of usable runs in slots that had a failed attempt, in those cells.
      - name: mean_shift_to_width
        description: >-
          The mean over cells of the redrawn runs' mean point less the first draws', as a fraction
          of the pooled 90% width; null if all widths are zero.
      - name: z_score
        description: >-
          The rank-sum statistic, about standard normal if redrawing makes no difference; null if
          all points tie.
