models:
  - name: paper_prefix_stability
    description: One row per number of first runs, giving how far they miss the whole cell.
    data_tests:
      - grain: {arguments: {columns: [n_first_runs]}}
    config:
      meta:
        export:
          table: A1
          file: stability-appendix
          title: Pooling fewer runs
          note: Each headline cell pooled from its first runs only, against the same cell with all.
          order_by: [n_first_runs]
          columns:
            - {header: "Runs used", cell: "{n_first_runs}"}
            - {header: "Cells compared", cell: "{n_cells}"}
            - {header: "Median abs change in pooled center", cell: "{center_shift_p50:r4}"}
            - {header: "90th pct abs change in pooled center", cell: "{center_shift_p90:r4}"}
            - {header: "Median abs change in pooled width", cell: "{width_shift_p50:r4}"}
            - {header: "90th pct abs change in pooled width", cell: "{width_shift_p90:r4}"}
    columns: []

  - name: paper_pooling_robustness
    description: One row per model, with its width rank under three ways of pooling.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
    config:
      meta:
        export:
          table: A2
          file: pooling-robustness-appendix
          title: Width ranks under the mixture, REML and Bayes
          note: >-
            Mean ranks of the 90% predictive intervals over the headline quantities; 1 is narrowest.
          order_by: [mean_width_rank:r2, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Avg pooled rank", cell: "{mean_width_rank:r2}"}
            - {header: "Avg REML rank", cell: "{mean_reml_rank:r2}"}
            - {header: "Avg Bayes rank", cell: "{mean_bayes_rank:r2}"}
            - {header: "Max rank spread", cell: "{rank_spread:r2}"}
    columns: []

  - name: paper_leave_one_organization_out
    description: One row per subpanel and omitted lab, comparing ranks with and without it.
    data_tests:
      - grain: {arguments: {columns: [set_id, omitted_organization]}}
    config:
      meta:
        export:
          table: A3
          file: leave-one-organization-out-appendix
          title: Magnitude ranks without each lab
          needs: answers from models of two organizations
          note: >-
            The remaining models are ranked again. The column that the paper heads Spearman rho is
            Pearson's correlation of their mean ranks.
          order_by: [set_order, omitted_organization]
          columns:
            - {header: "Subpanel", cell: "{set_short_name}"}
            - {header: "Omitted organization", cell: "{omitted_organization}", is_key: true}
            - {header: "Spearman rho", cell: "{rank_correlation:r3}"}
            - {header: "Top retained model, full panel", cell: "{top_model_name}"}
            - {header: "Top retained model, leave-out", cell: "{new_top_model_name}"}
            - {header: "Max avg-rank shift", cell: "{max_rank_shift:r3}"}
    columns: []

  - name: paper_quantile_rule
    description: One row per model, with its width rank under two shapes for a run.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
    config:
      meta:
        export:
          table: A4
          file: quantile-rule-appendix
          title: Width ranks when each run is a transformed normal
          note: >-
            Mean ranks over the headline quantities. The normal is fitted to a run's p05, p50 and
            p95.
          order_by: [mean_width_rank, model_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Avg piecewise-uniform rank", cell: "{mean_width_rank:r2}"}
            - {header: "Avg transformed-normal rank", cell: "{mean_normal_rank:r2}"}
            - {header: "Rank shift", cell: "{rank_shift:r2}"}
    columns: []

  - name: paper_resampling_stability
    description: One row per model, with the Monte Carlo error of its headline summaries.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
    config:
      meta:
        export:
          table: A14
          file: resampling-stability
          title: Error from the finite number of runs
          note: From 200 seeded resamples of the runs in each headline cell.
          order_by: [resampled_width_rank:r2, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Median center MC SE", cell: "{median_center_se:r4}"}
            - {header: "Median relative width MC SE", cell: "{median_relative_width_se!p:.0f}%"}
            - {header: "Avg width rank (mean)", cell: "{resampled_width_rank:r2}"}
            - header: "Avg width rank 90% interval"
              cell: "[{width_rank_p05:.2f}, {width_rank_p95:.2f}]"
    columns: []

  - name: paper_variance_decomposition
    description: One row per model, splitting its variance into within and between runs.
    data_tests:
      - grain: {arguments: {columns: [model_id]}}
    config:
      meta:
        export:
          table: A15
          file: variance-decomposition
          title: Variance within and between runs
          note: >-
            Over the headline cells. The variance within a run includes its tails, which reach the
            support bounds; the variance between runs is that of their points.
          order_by: [model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Cells", cell: "{n_cells}"}
            - {header: "Median within-run SD", cell: "{median_within_sd:r3}"}
            - {header: "Median between-run SD", cell: "{median_between_sd:r3}"}
            - {header: "Median between-run variance share", cell: "{median_between_share!p:.0f}%"}
            - {header: "Max between-run variance share", cell: "{max_between_share!p:.0f}%"}
    columns: []
