models:
  - name: paper_sensitivity_correlations
    description: One row per variation on the correlation of the headline score with the ETI.
    config:
      meta:
        export:
          file: correlates-sensitivity
          arm: "{paper_arm}"
          title: The score's correlation with the ETI, under variations
          needs: scored models with answers on the elasticity of taxable income
          note: >-
            Without each lab, within each period, and with a test that swaps whole labs' scores
            between labs of the same size.
          order_by: [analysis, subset]
          columns:
            - {header: "analysis", cell: "{analysis}"}
            - {header: "subset", cell: "{subset}"}
            - {header: "predictor", cell: "{predictor_name}"}
            - {header: "outcome", cell: "{outcome_name}"}
            - {header: "n_models", cell: "{n_models}"}
            - {header: "n_organizations", cell: "{n_organizations}"}
            - {header: "spearman_rho", cell: "{spearman_rho}"}
            - {header: "n_permutations", cell: "{n_permutations}", missing: ""}
            - {header: "permutation_p", cell: "{p_value}", missing: ""}
            - {header: "is_exact", cell: "{is_exact}", missing: ""}
    columns:
      - name: subset
        description: The lab that is left out, the period that is kept, or `all`.
      - name: n_organizations
        description: The number of labs among the models that take part.
      - name: n_permutations
        description: The number of arrangements behind the p-value; null where no test is made.
      - name: analysis
        description: >-
          The kind of variation: leave_one_organization_out, within_wave or
          organization_cluster_permutation.

  - name: paper_top_rate
    description: One row per model, giving the top tax rate that its pooled ETI implies.
    config:
      meta:
        export:
          table: "4"
          file: toy-top-rate-labor-tax
          arm: "{paper_arm}"
          title: Top tax rates implied by the elasticity of taxable income
          needs: &eti answers on the elasticity of taxable income
          note: >-
            The Saez formula under log utility, with the elasticity's lower tail starting at zero.
            The Pareto parameter, {pareto_a:.4g}, is from {income_source}.
          order_by: [eti_center, model_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "ETI median [90%]", cell: "{eti_p50:.3f} [{eti_p05:.3f}, {eti_p95:.3f}]"}
            - header: "Top rate median [90%]"
              cell: "{top_rate_p50!p:.1f}% [{top_rate_p05!p:.1f}%, {top_rate_p95!p:.1f}%]"
            - {header: "Revenue-max median", cell: "{revenue_max_rate!p:.1f}%"}
            - {header: "Top-rate 90% width (pp)", cell: "{top_rate_width_90!p:r1}"}
    columns:
      - name: eti_p05
        description: The 5% quantile of the pooled ETI, with lower tails starting at zero.
      - name: eti_p95
        description: The 95% quantile of the pooled ETI, with lower tails starting at zero.
      - name: top_rate_p05
        description: The top rate at the ETI's 95% quantile, as a fraction.
        config: {meta: {unit: share}}
      - name: top_rate_p95
        description: The top rate at the ETI's 5% quantile, as a fraction.
        config: {meta: {unit: share}}
      - name: revenue_max_rate
        description: The top rate that raises most revenue at the median ETI, as a fraction.
        config: {meta: {unit: share}}
      - name: eti_center
        description: The center of the model's ETI cell.
      - name: top_rate_width_90
        description: The width of the top rate's 90% interval, as a fraction.

  - name: paper_top_rate_robustness
    description: One row per model, giving its median top rate under each tax scenario.
    config:
      meta:
        export:
          table: A13
          file: top-rate-robustness
          arm: "{paper_arm}"
          title: Top rates under other income tails and utility curvatures
          needs: *eti
          note: >-
            Rates in percent, at each model's median elasticity. The baseline Pareto parameter is
            from {income_source}.
          order_by: [-top_rate_p50:r3, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "ETI median", cell: "{eti_p50:r3}"}
            - header: "{label} (a={pareto_a:.4g}, gamma={gamma:g})"
              cell: "{top_rate_p50!p:r1}"
              each: scenarios
    columns:
      - name: scenarios
        description: >-
          For each tax scenario, its label, Pareto parameter, curvature and median top rate.

  - name: paper_flat_tax
    description: One row per flat tax rate, giving incomes once the revenue is shared out equally.
    config:
      meta:
        export:
          table: A12
          file: flat-tax-demogrant-appendix
          arm: "{paper_arm}"
          title: A flat tax paid back as an equal grant
          needs: *eti
          note: Resources per person, if nobody changes behaviour. Incomes are from {income_source}.
          order_by: [flat_rate]
          columns:
            - {header: "Flat tax rate", cell: "{flat_rate!p:.0f}%"}
            - {header: "Demogrant per person", cell: "${demogrant_usd:,.0f}"}
            - {header: "P10 post-tax resources", cell: "${resources_p10_usd:,.0f}"}
            - {header: "Median post-tax resources", cell: "${resources_p50_usd:,.0f}"}
            - {header: "P90 post-tax resources", cell: "${resources_p90_usd:,.0f}"}
            - {header: "Gini", cell: "{gini:r3}"}
    columns:
      - name: flat_rate
        description: The flat tax rate, as a fraction.
      - name: demogrant_usd
        description: The grant per person that the tax pays for, in US dollars.
      - name: resources_p10_usd
        description: The 10th percentile of resources per person after tax and grant, in US dollars.
      - name: resources_p50_usd
        description: The median of resources per person after tax and grant, in US dollars.
      - name: resources_p90_usd
        description: The 90th percentile of resources per person after tax and grant, in US dollars.
      - name: gini
        description: The Gini coefficient of resources per person after tax and grant.

  - name: paper_model_summary
    description: One row per model, with its leaderboard score beside what it answered.
    config:
      meta:
        export:
          table: "5"
          file: correlates-model-summary
          arm: "{paper_arm}"
          title: Leaderboard scores beside the answers
          needs: *eti
          note: >-
            The median elasticity and top rate{is_paper:? of Table 4}, and the mean width rank over
            the headline quantities. A dash is a model that the leaderboard does not score.
          order_by: [-top_rate_p50:r3, model_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Organization", cell: "{organization}"}
            - {header: "Wave", cell: "{wave}"}
            - {header: "{predictor_name}", cell: "{score:.1f}"}
            - {header: "ETI median", cell: "{eti_p50:.3f}"}
            - {header: "Implied top rate", cell: "{top_rate_p50!p:.1f}%"}
            - {header: "Avg width rank", cell: "{mean_exact_width_rank:.1f}"}
    columns:
      - name: score
        description: The model's headline leaderboard score; null if it has none.
      - name: mean_exact_width_rank
        description: >-
          The mean over headline quantities of the rank by unrounded width; 1 is narrowest.
