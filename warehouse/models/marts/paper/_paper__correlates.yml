models:
  - name: paper_score_correlations
    description: One row per leaderboard score and outcome, testing their rank correlation.
    data_tests:
      - grain: {arguments: {columns: [score_id, outcome_id]}}
      - holds:
          name: adjusting_never_lowers_a_p_value
          arguments:
            conditions:
              - 0 < p_value and p_value <= bh_p + 1e-12
              - bh_p <= holm_p + 1e-12 and holm_p <= 1
    config:
      meta:
        export:
          table: "6"
          file: policybench-correlates
          title: Leaderboard scores against the answers
          needs: &scores scores that differ among three or more models with answers
          note: >-
            Scores are from {score_release}. Two-sided p-values are exact up to 8 models, and from
            20,000 seeded shuffles above that. The top rate restates the ETI, so it shares that
            test.
          order_by: [row_order]
          columns:
            - {header: "Predictor", cell: "{predictor_name}"}
            - header: "Outcome"
              cell: "{outcome_name}{is_derived:? — derived, monotone transform of ETI — not an additional test}"
              is_key: true
            - {header: "Models", cell: "{n_models}"}
            - {header: "Spearman rho", cell: "{spearman_rho:.3f}"}
            - {header: "Raw permutation p", cell: "{p_value:.3f}"}
            - {header: "Holm-adjusted p", cell: "{holm_p:.3f}"}
            - {header: "BH-adjusted p", cell: "{bh_p:.3f}"}
            - {header: "Family size", cell: "{family_size}"}
            - {header: "Derived", cell: "{is_derived}"}
    columns: []

  - name: paper_country_contrast
    description: One row per outcome, testing the difference between two countries' labs.
    data_tests:
      - grain: {arguments: {columns: [outcome_id]}}
    config:
      meta:
        export:
          table: "7"
          file: correlates-country
          title: "Labs in {other_country} against labs in {reference_country}"
          needs: answers from models of two countries
          note: >-
            The two countries with the most registered models. Two-sided p-values are exact up to 60
            models, and from 20,000 seeded relabelings above that. A star marks values taken from
            the ETI row. A lab's country goes with much else, so this shows no cause.
          order_by: [row_order]
          columns:
            - {header: "Outcome", cell: "{outcome_name}"}
            - header: "{reference_country} median (n)"
              cell: "{reference_median:r4.3f} ({n_reference_models})"
            - {header: "{other_country} median (n)", cell: "{other_median:r4.3f} ({n_other_models})"}
            - {header: "{other_country} - {reference_country}", cell: "{median_difference:r4+.3f}"}
            - {header: "Permutation p", cell: "{p_value:.3f}"}
            - {header: "Holm p", cell: "{holm_p:.3f}{is_derived:?*}"}
            - {header: "BH p", cell: "{bh_p:.3f}{is_derived:?*}"}
    columns: []

  - name: paper_posthoc_correlations
    description: >-
      One row per leaderboard score and measure of run-to-run variation, testing their rank
      correlation.
    data_tests:
      - grain: {arguments: {columns: [score_id, outcome_id]}}
    config:
      meta:
        export:
          file: correlates-posthoc
          title: Leaderboard scores against run-to-run variation
          needs: *scores
          note: >-
            The test of Table 6, on outcomes that the paper chose after seeing its results. The
            p-values are not adjusted.
          order_by: [predictor_name, outcome_name]
          columns:
            - {header: "predictor", cell: "{predictor_name}"}
            - {header: "outcome", cell: "{outcome_name}", is_key: true}
            - {header: "n_models", cell: "{n_models}"}
            - {header: "spearman_rho", cell: "{spearman_rho}"}
            - {header: "raw_p", cell: "{p_value}"}
    columns: []

  - name: paper_sensitivity_correlations
    description: One row per variation on the correlation of the headline score with the ETI.
    data_tests:
      - grain: {arguments: {columns: [analysis, subset]}}
    config:
      meta:
        export:
          file: correlates-sensitivity
          title: The score's correlation with the ETI, under variations
          needs: scored models with answers on the elasticity of taxable income
          note: >-
            Without each lab, within each period, and with a test that swaps whole labs' scores
            between labs of the same size.
          order_by: [analysis, subset]
          columns:
            - {header: "analysis", cell: "{analysis}"}
            - {header: "subset", cell: "{subset}", is_key: true}
            - {header: "predictor", cell: "{predictor_name}"}
            - {header: "outcome", cell: "{outcome_name}"}
            - {header: "n_models", cell: "{n_models}"}
            - {header: "n_organizations", cell: "{n_organizations}"}
            - {header: "spearman_rho", cell: "{spearman_rho}"}
            - {header: "n_permutations", cell: "{n_permutations}", missing: ""}
            - {header: "permutation_p", cell: "{p_value}", missing: ""}
    columns: []
