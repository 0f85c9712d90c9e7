models:
  - name: paper_armington_clarify
    description: One row per cell of the Armington clarification, beside the main arm.
    config:
      meta:
        export: &clarify
          table: A7
          file: armington-clarify-delta
          title: The Armington elasticity, before and after a clarification
          needs: arm armington-clarify
          note: >-
            Old is the main arm. The report's page Cautions lists the cells that are incomplete or
            unclarified.
          order_by: [model_name, quantity_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Quantity", cell: "{quantity_name}", only_if_varies: true}
            - {header: "Old center", cell: "{baseline_center:r3}"}
            - {header: "Clarified center", cell: "{center:r3}"}
            - {header: "Change", cell: "{center_change:r3}"}
            - {header: "Old pooled 90% interval", cell: "[{baseline_p05:.4g}, {baseline_p95:.4g}]"}
            - {header: "Clarified pooled 90% interval", cell: "[{pooled_p05:.4g}, {pooled_p95:.4g}]"}

  - name: paper_ies_clarify
    description: >-
      One row per cell of the intertemporal-substitution clarification, beside the main arm.
    config:
      meta:
        export:
          <<: *clarify
          table: A8
          file: ies-clarify-delta
          title: Intertemporal substitution, before and after a clarification
          needs: arm ies-clarify

  - name: paper_mechanism_ablation
    description: One row per cell of the mechanism arm, beside the main arm.
    config:
      meta:
        export:
          table: A17
          file: mechanism-ablation
          title: The same model under two output mechanisms
          needs: arm mechanism
          note: LiteLLM is the main arm, and Native the mechanism arm.
          order_by: [quantity_name, model_name]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Model", cell: "{model_name}", only_if_varies: true}
            - {header: "LiteLLM center", cell: "{baseline_center:r3}"}
            - {header: "Native center", cell: "{center:r3}"}
            - {header: "Center change", cell: "{center_change:r3}"}
            - {header: "LiteLLM 90% width", cell: "{baseline_width_90:r3}"}
            - {header: "Native 90% width", cell: "{width_90:r3}"}

  - name: paper_wording_comparison
    description: One row per model and sign-clarified quantity, under both wordings.
    config:
      meta:
        export:
          table: A18
          file: wording-comparison
          title: The same models under two wordings of the sign clarifier
          needs: arm original-wording
          note: Revised is the main arm. The change is the revised center less the original.
          order_by: [model_name, quantity_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Original center", cell: "{original_center:r3}"}
            - {header: "Revised center", cell: "{revised_center:r3}"}
            - {header: "Center change", cell: "{revision_change:r3}"}
            - {header: "Original 90% width", cell: "{original_width_90:r3}"}
            - {header: "Revised 90% width", cell: "{revised_width_90:r3}"}
    columns:
      - name: original_center
        description: The center under the original wording.
      - name: revised_center
        description: The center in the main arm.
      - name: original_width_90
        description: The pooled 90% width under the original wording.
      - name: revised_width_90
        description: The pooled 90% width in the main arm.
      - name: revision_change
        description: The revised center less the original.

  - name: paper_convention_audit
    description: One row per model, with the tax rate that its two capital-gains answers imply.
    config:
      meta:
        export:
          table: A9
          file: cap-gains-convention-audit
          arm: "{paper_arm}"
          title: The tax rate implied by the two capital-gains conventions
          needs: answers on capital gains in both conventions
          note: >-
            From 1,000 seeded pairs of one run in each convention. A model whose medians have the
            wrong signs implies no rate; one with under 80% of draws inside (0, 1) gets no band.
          order_by: [coherence, model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Organization", cell: "{organization}"}
            - {header: "epsilon w.r.t. tax rate (median)", cell: "{tax_rate_median:r3}"}
            - {header: "epsilon w.r.t. net-of-tax rate (median)", cell: "{net_of_tax_median:r3}"}
            - header: "Implied tau median [90%]"
              cell: "{tau_p50:.3f} [{tau_p05:.3f}, {tau_p95:.3f}]"
              missing: — (premise fails)
            - {header: "Share of draws in (0, 1)", cell: "{plausible_share!p:.0f}%"}
            - {header: "Shared-tau coherence", cell: "{coherence}"}
            - {header: "Band (LTCG [0.15, 0.37], ordinary-income [0.37, 0.55])", cell: "{band}"}
    columns:
      - name: tax_rate_median
        description: The median point of the runs asked against the tax rate.
      - name: net_of_tax_median
        description: The median point of the runs asked against the net-of-tax rate.
      - name: coherence
        description: The pattern of signs of the two medians.

  - name: paper_wording_implied_tau
    description: One row per model, with the implied tax rate under both wordings.
    config:
      meta:
        export:
          table: A19
          file: wording-comparison-tau
          title: The implied tax rate under two wordings
          needs: arm original-wording
          note: >-
            The bootstrap of {is_paper:?Table A9|the implied rate}, once for each wording. Revised
            is the main arm.
          order_by: [model_name]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - header: "Original implied tau median [90%]"
              cell: "{original_tau_p50:.3f} [{original_tau_p05:.3f}, {original_tau_p95:.3f}]"
            - {header: "Original share in (0, 1)", cell: "{original_plausible_share!p:.0f}%"}
            - {header: "Original band", cell: "{original_band}"}
            - header: "Revised implied tau median [90%]"
              cell: "{tau_p50:.3f} [{tau_p05:.3f}, {tau_p95:.3f}]"
            - {header: "Revised share in (0, 1)", cell: "{plausible_share!p:.0f}%"}
            - {header: "Revised band", cell: "{band}"}
            - {header: "Tau median change", cell: "{tau_change:r3}"}
    columns:
      - name: original_tau_p05
        description: As tau_p05, under the original wording.
      - name: original_tau_p50
        description: As tau_p50, under the original wording.
      - name: original_tau_p95
        description: As tau_p95, under the original wording.
      - name: original_plausible_share
        description: As plausible_share, under the original wording.
      - name: original_band
        description: As band, under the original wording.
      - name: tau_change
        description: The revised median rate less the original; null if either is.
