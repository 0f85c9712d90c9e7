models:
  - name: paper_prefix_stability
    description: One row per number of first runs, giving how far they miss the whole cell.
    config:
      meta:
        export:
          table: A1
          file: stability-appendix
          arm: "{paper_arm}"
          title: Pooling fewer runs
          note: Each headline cell pooled from its first runs only, against the same cell with all.
          order_by: [n_first_runs]
          columns:
            - {header: "Runs used", cell: "{n_first_runs}"}
            - {header: "Cells compared", cell: "{n_cells}"}
            - {header: "Median abs change in pooled center", cell: "{center_shift_p50:u4}"}
            - {header: "90th pct abs change in pooled center", cell: "{center_shift_p90:u4}"}
            - {header: "Median abs change in pooled width", cell: "{width_shift_p50:u4}"}
            - {header: "90th pct abs change in pooled width", cell: "{width_shift_p90:u4}"}
    columns:
      - name: n_first_runs
        description: How many of each cell's first usable runs are pooled.
      - name: center_shift_p50
        description: The median over cells of the absolute change in the center.
        config: {meta: {unit: mixed units}}
      - name: center_shift_p90
        description: The 90th percentile over cells of the absolute change in the center.
        config: {meta: {unit: mixed units}}
      - name: width_shift_p50
        description: The median over cells of the absolute change in the 90% width.
        config: {meta: {unit: mixed units}}
      - name: width_shift_p90
        description: The 90th percentile over cells of the absolute change in the 90% width.
        config: {meta: {unit: mixed units}}

  - name: paper_pooling_robustness
    description: One row per model, with its width rank under three ways of pooling.
    config:
      meta:
        export:
          table: A2
          file: pooling-robustness-appendix
          arm: "{paper_arm}"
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
    columns:
      - name: mean_reml_rank
        description: The mean rank by the width of REML's predictive interval; 1 is narrowest.
      - name: mean_bayes_rank
        description: The mean rank by the width of the Bayes predictive interval; 1 is narrowest.
      - name: rank_spread
        description: The largest of the three mean ranks less the smallest.

  - name: paper_leave_one_organization_out
    description: One row per subpanel and omitted lab, comparing ranks with and without it.
    config:
      meta:
        export:
          table: A3
          file: leave-one-organization-out-appendix
          arm: "{paper_arm}"
          title: Magnitude ranks without each lab
          needs: answers from models of two organizations
          note: >-
            The remaining models are ranked again. The column
            {is_paper:?that the paper heads|headed} Spearman rho is
            Pearson's correlation of their mean ranks.
          order_by: [set_order, omitted_organization]
          columns:
            - {header: "Subpanel", cell: "{set_short_name}"}
            - {header: "Omitted organization", cell: "{omitted_organization}"}
            - {header: "Spearman rho", cell: "{rank_correlation:r3}"}
            - {header: "Top retained model, full panel", cell: "{top_model_name}"}
            - {header: "Top retained model, leave-out", cell: "{new_top_model_name}"}
            - {header: "Max avg-rank shift", cell: "{max_rank_shift:r3}"}
    columns:
      - name: set_short_name
        description: The set's label.
      - name: set_order
        description: The set's position among the sets, from 1.
      - name: omitted_organization
        description: The lab whose models are left out.
      - name: rank_correlation
        description: >-
          Pearson's correlation of the other models' mean magnitude ranks, with and without the lab;
          null if they do not vary.
      - name: top_model_name
        description: The highest-ranked of the other models, in the full panel.
      - name: new_top_model_name
        description: The highest-ranked model once the lab is left out.
      - name: max_rank_shift
        description: The largest change in any remaining model's mean rank.

  - name: paper_quantile_rule
    description: One row per model, with its width rank under two shapes for a run.
    config:
      meta:
        export:
          table: A4
          file: quantile-rule-appendix
          arm: "{paper_arm}"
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
    columns:
      - name: mean_normal_rank
        description: The mean rank by width when each run is a transformed normal; 1 is narrowest.
      - name: rank_shift
        description: The mean rank under normals less the mean rank under the usual rule.

  - name: paper_resampling_stability
    description: One row per model, with the Monte Carlo error of its headline summaries.
    config:
      meta:
        export:
          table: A14
          file: resampling-stability
          arm: "{paper_arm}"
          title: Error from the finite number of runs
          note: From 200 seeded resamples of the runs in each headline cell.
          order_by: [resampled_width_rank:r2, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Median center MC SE", cell: "{median_center_se:u4}"}
            - {header: "Median relative width MC SE", cell: "{median_relative_width_se!p:.0f}%"}
            - {header: "Avg width rank (mean)", cell: "{resampled_width_rank:r2}"}
            - header: "Avg width rank 90% interval"
              cell: "[{width_rank_p05:.2f}, {width_rank_p95:.2f}]"
    columns:
      - name: median_center_se
        description: The median over cells of the SD of the resampled center.
        config: {meta: {unit: mixed units}}
      - name: median_relative_width_se
        description: >-
          The median over cells of the resampled width's SD over its mean; null if all widths are
          zero.
      - name: resampled_width_rank
        description: The mean over resamples of the model's mean width rank.
      - name: width_rank_p05
        description: The 5% quantile over resamples of the model's mean width rank.
      - name: width_rank_p95
        description: The 95% quantile over resamples of the model's mean width rank.

  - name: paper_variance_decomposition
    description: One row per model, splitting its variance into within and between runs.
    config:
      meta:
        export:
          table: A15
          file: variance-decomposition
          arm: "{paper_arm}"
          title: Variance within and between runs
          note: >-
            Over the headline cells. The variance within a run includes its tails, which reach the
            support bounds; the variance between runs is that of their points.
          order_by: [model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Cells", cell: "{n_cells}"}
            - {header: "Median within-run SD", cell: "{median_within_sd:u3}"}
            - {header: "Median between-run SD", cell: "{median_between_sd:u3}"}
            - {header: "Median between-run variance share", cell: "{median_between_share!p:.0f}%"}
            - {header: "Max between-run variance share", cell: "{max_between_share!p:.0f}%"}
    columns:
      - name: median_within_sd
        description: The median over headline cells of the SD within runs.
        config: {meta: {unit: mixed units}}
      - name: median_between_sd
        description: The median over headline cells of the SD between runs.
        config: {meta: {unit: mixed units}}
      - name: median_between_share
        description: The median over headline cells of the fraction of variance between runs.
      - name: max_between_share
        description: The largest fraction of variance between runs in any headline cell.
