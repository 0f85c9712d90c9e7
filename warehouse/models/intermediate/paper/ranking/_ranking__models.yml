models:
  - name: int_paper_cells_ranked
    description: One row per specification and cell, ranked among the models on its quantity.
  - name: int_paper_sets_ranked
    description: One row per specification, set and model, summarising the set's cells.
  - name: int_paper_quantities_compared
    description: One row per specification and quantity, with the extremes among models.
  - name: int_methods_ranked
    description: One row per model, with its mean width rank under each kind of interval.

unit_tests:
  - name: rounding_noise_breaks_a_tie_only_in_the_paper
    model: int_paper_cells_ranked
    given:
      - input: ref('int_paper_cells_pooled')
        format: sql
        rows: |
          select
            *, true as is_chosen, 'main' as arm, 'q' as quantity_id, 1.0 as reported_width_90,
            1.0 as working_width_90, true as is_linear, 1 as yardstick, center as working_center,
            0 as between_sd, 0 as within_sd, 0 as between_share, 0 as n_negative_runs
          from (values ('published', true), ('corrected', false))
              as specs (spec_id, has_paper_conventions),
            (values ('a', 0.1::double + 0.2::double), ('b', -0.3), ('c', 0.2))
              as cells (model_id, center)
      - input: ref('int_specifications_chosen')
        format: sql
        rows: select true as is_chosen, 'main' as lead_arm
    expect:
      rows:
        - {spec_id: published, model_id: a, magnitude_rank: 1, width_rank: 2}
        - {spec_id: published, model_id: b, magnitude_rank: 2, width_rank: 2}
        - {spec_id: published, model_id: c, magnitude_rank: 3, width_rank: 2}
        - {spec_id: corrected, model_id: a, magnitude_rank: 1.5, width_rank: 2}
        - {spec_id: corrected, model_id: b, magnitude_rank: 1.5, width_rank: 2}
        - {spec_id: corrected, model_id: c, magnitude_rank: 3, width_rank: 2}
