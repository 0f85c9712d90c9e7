models:
  - name: int_attempts_parsed
    description: One row per attempt, with what its text says.
  - name: int_arms_listed
    description: One row per arm that is registered or answered, with its round and its levels.
  - name: int_models_listed
    description: One row per registered model, saying whether it is a benchmark.
  - name: int_slots_filled
    description: One row per slot, with the attempt that fills it, and whether that is a forecast.
  - name: int_slips_found
    description: One row per readable run that is unusable, as a unit slip or a code for no answer.
  - name: int_quantities_scaled
    description: One row per quantity, with its working scale, its floors and its yardstick.
  - name: int_runs_read
    description: One row per slot of a number, with the quantiles and the knots that count there.
    data_tests:
      - holds:
          name: usable_runs_have_ordered_quantiles
          arguments:
            conditions:
              - is_usable = (point is not null)
              - knots is null or (len(list_filter(knots, lambda x:isfinite(x))) = len(levels) + 2)
              - knots = list_sort(knots)
  - name: int_events_read
    description: One row per slot of a yes/no question, with the probability that counts there.
  - name: int_cells_counted
    description: One row per cell that has a slot, usable or not, with the runs that were planned.
  - name: int_sets_listed
    description: One row per set and member quantity, with the set's labels and role.

unit_tests:
  - name: a_bound_only_cuts_a_tail_and_a_slip_is_unusable
    model: int_runs_read
    given:
      - input: ref('int_quantities_scaled')
        format: sql
        rows: |
          select
            'q' as quantity_id, 'linear' as scale, 0.5 as lower_support, 1e3 as upper_support,
            null::double as nothing, 0.75 as lowest, nothing as highest, {
              'scale': scale, 'lower': nothing, 'upper': nothing, 'lower_floor': nothing,
              'upper_floor': nothing
            } as frame
      - input: ref('int_slips_found')
        format: sql
        rows: select 3 as attempt_id, 'unit_slip' as slip
      - input: ref('int_slots_filled')
        format: sql
        rows: |
          select
            *, attempt_id as run_index, 'main' as arm, 'm' as model_id, 'q' as quantity_id,
            [50000, 250000, 500000, 750000, 950000] as levels, true as is_readable, 1 as n_attempts,
            false as is_event, false as is_benchmark, false as is_forecast,
            false as is_after_resolution, null as served_model, null as persona_id
          from (values (1, [1, 2, 3, 9, 9]), (2, [4, 4, 5, 6, 6]), (3, [1, 2, 3, 4, 5]))
            as rows (attempt_id, quantiles)
    expect:
      rows:
        - {attempt_id: 1, point: 3, knots: "[0.5, 1, 2, 3, 9, 9, 11]"}
        - {attempt_id: 2, point: 5, knots: "[3.5, 4, 4, 5, 6, 6, 6.5]"}
        - {attempt_id: 3, point: null, knots: null}
