models:
  - name: paper_score_correlations
    description: One row per leaderboard score and outcome, testing their rank correlation.
    data_tests:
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
          arm: "{paper_arm}"
          title: Leaderboard scores against the answers
          needs: &scores scores that differ among three or more models with answers
          note: >-
            Scores are from {score_release}. The two-sided p-values are
            {is_exact:?exact|from 20,000 seeded shuffles, as there are over 8 models}.
            {has_paper_quantities:?The top rate restates the ETI, so it shares that test.}
          order_by: [row_order]
          columns:
            - {header: "Predictor", cell: "{predictor_name}"}
            - header: "Outcome"
              cell: "{outcome_name}{is_derived:? — derived, monotone transform of ETI — not an additional test}"
            - {header: "Models", cell: "{n_models}"}
            - {header: "Spearman rho", cell: "{spearman_rho:.3f}"}
            - {header: "Raw permutation p", cell: "{p_value:.3f}"}
            - {header: "Holm-adjusted p", cell: "{holm_p:.3f}"}
            - {header: "BH-adjusted p", cell: "{bh_p:.3f}"}
            - {header: "Family size", cell: "{family_size}"}
            - {header: "Derived", cell: "{is_derived}"}
    columns:
      - name: family_size
        description: The number of tests over which p-values are adjusted.

  - name: paper_country_contrast
    description: One row per outcome, testing the difference between two countries' labs.
    config:
      meta:
        export:
          table: "7"
          file: correlates-country
          arm: "{paper_arm}"
          title: "Labs in {other_country} against labs in {reference_country}"
          needs: answers from models of two countries
          note: >-
            The two countries with the most registered models. The two-sided p-values are
            {is_exact:?exact|from 20,000 seeded relabelings, as there are over 60 models}.
            {has_paper_quantities:?A star marks values taken from the ETI row. }A lab's country goes
            with much else, so this shows no cause.
          order_by: [row_order]
          columns:
            - {header: "Outcome", cell: "{outcome_name}"}
            - header: "{reference_country} median (n)"
              cell: "{reference_median:u4.3f} ({n_reference_models})"
            - {header: "{other_country} median (n)", cell: "{other_median:u4.3f} ({n_other_models})"}
            - {header: "{other_country} - {reference_country}", cell: "{median_difference:u4+.3f}"}
            - {header: "Permutation p", cell: "{p_value:.3f}"}
            - {header: "Holm p", cell: "{holm_p:.3f}{is_derived:?*}"}
            - {header: "BH p", cell: "{bh_p:.3f}{is_derived:?*}"}
    columns:
      - name: reference_country
        description: The country with the most registered models.
      - name: n_reference_models
        description: The number of the reference country's models that have the outcome.
      - name: reference_median
        description: The outcome's median in the reference country. The top rate is in percent.
      - name: other_country
        description: The country with the second most registered models.
      - name: n_other_models
        description: The number of the other country's models that have the outcome.
      - name: other_median
        description: The outcome's median in the other country. The top rate is in percent.
      - name: median_difference
        description: The other country's median less the reference country's.

  - name: paper_posthoc_correlations
    description: >-
      One row per leaderboard score and measure of run-to-run variation, testing their rank
      correlation.
    config:
      meta:
        export:
          file: correlates-posthoc
          arm: "{paper_arm}"
          title: Leaderboard scores against run-to-run variation
          needs: *scores
          note: >-
            {is_paper:?The test of Table 6, on outcomes that the paper chose after seeing its
            results|Rank correlations, each with a permutation test}. The p-values are not adjusted.
          order_by: [predictor_name, outcome_name]
          columns:
            - {header: "predictor", cell: "{predictor_name}"}
            - {header: "outcome", cell: "{outcome_name}"}
            - {header: "n_models", cell: "{n_models}"}
            - {header: "spearman_rho", cell: "{spearman_rho}"}
            - {header: "raw_p", label: "Unadjusted p", cell: "{p_value}"}
