models:
  - name: ranks_left_out
    description: One row per set, measure, omitted quantity and model, with its place on the rest.
    columns:
      - name: omitted_quantity_id
        description: The quantity that is left out.
      - name: mean_rank
        description: The model's mean rank over the other quantities.

  - name: rank_intervals
    description: >-
      One row per set, measure and model, with how far its place depends on the choice of
      quantities.
    config:
      meta:
        export:
          file: rank-intervals
          arm: "{lead_arm}"
          title: Places under other choices of quantities
          note: >-
            A place is the rank of a model's mean rank; 1 is the largest or the narrowest. The
            interval is from 1,000 seeded resamples of the set's quantities.
          leave_out: place_p05 is null or max(place) over (partition by set_id) = 1
          order_by: [set_id, measure, place, model_name]
          columns:
            - {header: "Set", cell: "{set_id}"}
            - {header: "Measure", cell: "{measure}"}
            - {header: "Model", cell: "{model_name}"}
            - {header: "Place", cell: "{place:g}"}
            - {header: "Leaving one out", cell: "[{best_left_out_place:g}, {worst_left_out_place:g}]"}
            - {header: "Resampled 90% interval", cell: "[{place_p05:g}, {place_p95:g}]"}
    columns:
      - name: best_left_out_place
        description: The best place with one quantity left out; null for a single quantity.
      - name: worst_left_out_place
        description: The worst place with one quantity left out; null for a single quantity.
      - name: place_p05
        description: The 5% quantile of the place over resamples; null with under five families.
      - name: place_p95
        description: The 95% quantile of the place over resamples; null like place_p05.
