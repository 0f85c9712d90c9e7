models:
  - name: failures
    description: One row per arm, model and class of failure, counting attempts.
    columns:
      - name: failure_class
        description: Why the attempt gave no usable answer. docs/warehouse.md lists the classes.
      - name: n_attempts
        description: The number of attempts.

  - name: redraw_effects
    description: >-
      One row per arm and model, comparing slots that needed another attempt with first draws in the
      same cells.
    columns:
      - name: n_first_draws
        description: >-
          The number of usable runs that came at the first attempt, in cells that have both kinds.
      - name: n_redrawn_runs
        description: The number of usable runs in slots that had a failed attempt, in those cells.
      - name: mean_shift_to_width
        description: >-
          The mean over cells of the redrawn runs' mean point less the first draws', as a fraction
          of the pooled 90% width; null if all widths are zero.
      - name: z_score
        description: >-
          The rank-sum statistic, about standard normal if redrawing makes no difference; null if
          all points tie.

  - name: citations
    description: >-
      One row per citation in a usable reply of the main arm. Models recalled these, and nobody has
      verified them.
    columns:
      - name: citation_index
        description: The citation's position in its reply, from 1.
      - name: citation
        description: The citation, as the model wrote it.

  - name: works_cited
    description: One row per model, quantity and recalled work, counting the runs that cite it.
    columns:
      - name: n_citing_runs
        description: The number of the cell's runs that cite the work.
      - name: citing_share
        description: The fraction of the cell's runs that cite the work.

  - name: citation_coverage
    description: >-
      One row per model, and one for all, saying how many citations could be matched to an author
      and a year.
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

  - name: costs
    description: One row per arm and model with logged requests, totalling tokens and cost.
    columns:
      - name: n_unpriced_requests
        description: The number of requests that may have been billed and whose cost is unknown.
      - name: n_prompt_tokens
        description: Tokens sent; null if never reported.
      - name: n_completion_tokens
        description: Tokens received, reasoning included; null if never reported.
      - name: known_cost_usd
        description: The sum of the costs that are known, in US dollars; null if none is.
      - name: cost_usd
        description: The total cost in US dollars; null if that of any request is unknown.

  - name: harness_disclosure
    description: One row per model that can be called and has answers, stating how they were asked for.
    config:
      meta:
        export:
          file: harness-disclosure
          arm: "{lead_arm}"
          title: How each model was asked
          note: >-
            From the stored requests. A slash separates settings that varied. An alias may come to
            mean a newer build of a model, and a dated snapshot may not.
          order_by: [model_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Provider path", cell: "{provider_path}"}
            - {header: "Output mechanism", cell: "{mechanism_label}"}
            - {header: "Completion budget", cell: "{budget_label}"}
            - {header: "Sampling", cell: "{sampling_label}"}
            - {header: "Reasoning config", cell: "{reasoning_label}"}
            - {header: "API identifier", cell: "{api_identifier}"}
            - {header: "Identifier type", cell: "{identifier_type}"}
