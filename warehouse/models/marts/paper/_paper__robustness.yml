models:
  - name: specification_curves
    description: One row per finding and specification, with what the finding becomes there.
    columns:
      - name: spec_id
        description: The specification's id in the seed specifications.
      - name: numbers
        description: Whether runs' numbers are as recorded or reread from the text.
      - name: tail_rule
        description: >-
          How a run's tails are shaped: support, quarter_gap or normal.
      - name: center_rule
        description: >-
          What the center is: the mean or median of points, or the mixture_median.
      - name: value
        description: The fact's value. Where it names a model, that model's mean rank or rate.
      - name: verdict
        description: The fact's verdict under this specification.
      - name: holds
        description: Whether the verdict is the same as the finding.

  - name: robustness
    description: One row per finding, summarising it over the grid of specifications.
    config:
      meta:
        export:
          file: robustness
          arm: "{paper_arm}"
          title: The findings under other reasonable choices
          note: >-
            The analysis is redone with other tails and other centers{has_two_readings:?, and with
            the numbers both as recorded and as read again}. Where a finding names a model, the value is the winning mean rank or
            rate.
          order_by: [fact_order]
          columns:
            - {header: "Fact", cell: "{fact_name}"}
            - {header: "Finding", cell: "{finding}"}
            - {header: "Holds in", cell: "{holding_share!p:.0f}%"}
            - {header: "Specifications", cell: "{n_specifications}"}
            - {header: "Range of values", cell: "[{lowest_value:.3g}, {highest_value:.3g}]"}
            - {header: "Range of p", cell: "[{lowest_p_value:.3f}, {highest_p_value:.3f}]"}
            - {header: "Otherwise", cell: "{other_verdicts}"}
    columns:
      - name: n_specifications
        description: The number of specifications in which the fact exists.
      - name: holding_share
        description: The fraction of specifications in which the finding holds.
        config: {meta: {unit: share}}
      - name: lowest_value
        description: The fact's lowest value in any specification.
      - name: highest_value
        description: The fact's highest value in any specification.
      - name: lowest_p_value
        description: The lowest p-value in any specification; null if the finding is no test.
        config: {meta: {unit: p-value}}
      - name: highest_p_value
        description: The highest p-value in any specification; null if the finding is no test.
        config: {meta: {unit: p-value}}
      - name: other_verdicts
        description: What is found where the finding does not hold; null if it always does.

  - name: reading_changes
    description: >-
      One row per cell that has a misrecorded run, or whose center or interval differs between the
      two readings. It is empty for a study that has only one.
    columns:
      - name: published_center
        description: The center in the published reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: corrected_center
        description: The center in the corrected reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: published_p05
        description: The pooled 5% quantile in the published reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: corrected_p05
        description: The pooled 5% quantile in the corrected reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: published_p95
        description: The pooled 95% quantile in the published reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: corrected_p95
        description: The pooled 95% quantile in the corrected reading; null if no run is usable.
        config: {meta: {unit: own unit}}
      - name: shift
        description: The corrected center less the published one; null like either.
        config: {meta: {unit: widths}}
      - name: n_misrecorded_runs
        description: The number of runs that were recorded with other numbers than their text gives.
      - name: cause
        description: Why the readings differ, in one sentence.
