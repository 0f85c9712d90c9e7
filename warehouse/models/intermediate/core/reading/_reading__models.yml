models:
  - name: int_scores_selected
    description: One row per registered model and score in the chosen release.
  - name: int_specifications_chosen
    description: One row per specification, marking the one that the marts show.
  - name: int_attempts_parsed
    description: One row per attempt, with what its text says beside what was recorded.
  - name: int_arms_listed
    description: One row per arm that is registered or answered, with its round and its levels.
  - name: int_quantities_scaled
    description: One row per quantity, with its working scale, its floors and its yardstick.
  - name: int_runs_read
    description: One row per specification and slot, with the numbers that count there.
    data_tests:
      - grain: {arguments: {columns: [spec_id, arm, model_id, quantity_id, run_index]}}
      - holds:
          name: usable_runs_have_ordered_quantiles
          arguments:
            conditions:
              - is_usable = (point is not null)
              - knots is null or (len(list_filter(knots, lambda x:isfinite(x))) = len(levels) + 2)
              - knots = list_sort(knots)
  - name: int_events_read
    description: One row per slot of a yes/no question, with the probability that counts there.
  - name: int_sets_listed
    description: One row per set and member quantity, with the set's labels and role.

unit_tests:
  - name: first_usable_attempt_fills_the_slot_under_each_reading
    model: int_runs_read
    given:
      - input: ref('int_specifications_chosen')
        format: sql
        rows: |
          select *, spec_id as runs_spec_id, true as is_reading,
            has_paper_conventions as has_fixed_constants
          from (values ('published', false, true, true), ('corrected', true, false, false))
            as rows (spec_id, is_chosen, uses_recorded_numbers, has_paper_conventions)
      - input: ref('int_quantities_scaled')
        format: sql
        rows: |
          select
            'q' as quantity_id, 'linear' as scale, 0.0 as lower_support, null::double as nothing,
            nothing as upper_support, 0.5 as lowest, nothing as highest, {
              'scale': scale, 'lower': nothing, 'upper': nothing, 'lower_floor': nothing,
              'upper_floor': nothing
            } as frame
      - input: ref('int_arms_listed')
        format: sql
        rows: select 'main' as arm, true as is_lead
      - input: ref('int_attempts_parsed')
        format: sql
        rows: |
          select
            *, 'main' as arm, 'm' as model_id, 'q' as quantity_id,
            [50000, 250000, 500000, 750000, 950000] as levels, false as is_after_resolution,
            is_answered and written_quantiles is not null as is_readable
          from (values
            -- Slot 1: a failed attempt with a good text, a misrecorded answer, a later answer.
            (1, 1, false, false, null, [], [7, 7, 7, 7, 7]),
            (2, 1, true, true, 9, [9, 9, 9, 9, 9], [1, 2, 3, 4, 8]),
            (3, 1, true, null, null, [], [5, 5, 5, 5, 5]),
            -- Slot 2: crossed quantiles. Slot 3: recorded as parsed, without quantiles.
            (4, 2, true, null, null, [], [1, 4, 2, 3, 8]),
            (5, 3, true, true, 6, [1], null)
          ) as rows (
            attempt_id, run_index, is_answered, is_recorded_as_parsed, recorded_point,
            recorded_quantiles, written_quantiles
          )
    expect:
      rows:
        - {spec_id: published, attempt_id: 2, point: 9, knots: "[0, 9, 9, 9, 9, 9, 9.25]"}
        - {spec_id: published, attempt_id: 4, point: 4, knots: "[0, 1, 4, 4, 4, 8, 9]"}
        - {spec_id: published, attempt_id: 5, point: 6, knots: null}
        - {spec_id: corrected, attempt_id: 2, point: 3, knots: "[0, 1, 2, 3, 4, 8, 9]"}
        - {spec_id: corrected, attempt_id: 4, point: 3, knots: "[0, 1, 2, 3, 4, 8, 9]"}
        - {spec_id: corrected, attempt_id: 5, point: null, knots: null}
