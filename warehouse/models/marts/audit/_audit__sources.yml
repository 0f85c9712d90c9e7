models:
  - name: citations
    description: >-
      One row per citation in a usable reply of the main arm. Models recalled these, and nobody has
      verified them.
    columns:
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: run_index, description: '{{ doc("run_index") }}'}
      - name: citation_index
        description: The citation's position in its reply, from 1.
      - name: citation
        description: The citation, as the model wrote it.
      - {name: first_author, description: '{{ doc("first_author") }}'}
      - {name: year, description: '{{ doc("year") }}'}

  - name: works_cited
    description: One row per model, quantity and recalled work, counting the runs that cite it.
    columns:
      - {name: model_id, description: '{{ doc("model_id") }}'}
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: first_author, description: '{{ doc("first_author") }}'}
      - {name: year, description: '{{ doc("year") }}'}
      - name: n_citing_runs
        description: The number of the cell's runs that cite the work.
      - name: citing_share
        description: The fraction of the cell's runs that cite the work.

  - name: citation_coverage
    description: >-
      One row per model, and one for all, saying how many citations could be matched to an author
      and a year.
    config:
      meta:
        export:
          file: citation-coverage
          title: Citations matched to a first author and a year
          needs: replies with citations
          note: >-
            Models recalled these works, and nobody has verified them. The mart works_cited lists
            them by model and quantity.
          order_by: [model_id]
          columns:
            - {header: "Model", cell: "{model_id}", missing: All models}
            - {header: "Citations", cell: "{n_citations}"}
            - {header: "Distinct strings", cell: "{n_distinct_citations}"}
            - {header: "Works", cell: "{n_works}"}
            - {header: "Unmatched", cell: "{unmatched_share!p:.1f}%"}
    columns:
      - name: model_id
        description: The model's id; null in the row that totals all models.
      - name: n_citations
        description: The number of citations.
      - name: n_distinct_citations
        description: The number of different strings among them.
      - name: n_works
        description: The number of different pairs of first author and year.
      - name: unmatched_share
        description: The fraction of citations with no first author and year.

  - name: literature_comparison
    description: One row per figure from a meta-analysis, beside the pool of all models.
    config:
      meta:
        export:
          file: literature-comparison
          title: The panel beside meta-analyses
          needs: answers on a quantity in the literature seed
          note: >-
            The figures are their authors', from meta-analysis.cz (CC BY 4.0) and Neisser (2021).
            They span many countries and groups, so they are comparisons and not true values.
          order_by: [row_order]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Kind", cell: "{estimate_kind}"}
            - {header: "Covering", cell: "{coverage}"}
            - {header: "Estimate", cell: "{estimate:g}"}
            - {header: "Range", cell: "[{estimate_lower:g}, {estimate_upper:g}]"}
            - header: "Panel median [90%]"
              cell: "{pooled_p50:.3g} [{pooled_p05:.3g}, {pooled_p95:.3g}]"
            - {header: "Source", cell: "{work}"}
    columns:
      - {name: quantity_id, description: '{{ doc("quantity_id") }}'}
      - {name: quantity_name, description: '{{ doc("quantity_name") }}'}
      - {name: row_order, description: '{{ doc("row_order") }}'}
      - name: estimate_kind
        description: Whether the figure is the mean that studies report, or is bias-corrected.
      - name: coverage
        description: Which studies or people the figure covers.
      - name: estimate
        description: The figure; null if only a range is given.
      - name: estimate_lower
        description: The lower end of the range that its authors give; null if none.
      - name: estimate_upper
        description: The upper end of the range that its authors give; null if none.
      - name: work
        description: The meta-analysis.
      - {name: pooled_p05, description: '{{ doc("pooled_p05") }}'}
      - {name: pooled_p50, description: '{{ doc("pooled_p50") }}'}
      - {name: pooled_p95, description: '{{ doc("pooled_p95") }}'}
