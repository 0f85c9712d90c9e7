models:
  - name: paper_support_bounds
    description: One row per registered quantity, with the bounds at which its tails end.
    config:
      meta:
        export:
          table: A20
          file: support-bounds
          title: Support bounds
          note: >-
            A run's outer 5% on each side is spread evenly out to these bounds. A dash is no bound.
          order_by: [quantity_id]
          columns:
            - {header: "Quantity", cell: "{quantity_name}"}
            - {header: "Quantity id", cell: "{quantity_id}"}
            - {header: "Lower support", cell: "{lower_support}"}
            - {header: "Upper support", cell: "{upper_support}"}

  - name: paper_tool_use
    description: One row per model that was offered tools, and one for all, counting their use.
    config:
      meta:
        export:
          table: A5
          file: tool-use-appendix
          title: Use of tools when they were offered
          needs: requests in an arm with tools
          note: Requests that searched the web or ran code.
          has_total: true
          order_by: [row_order]
          columns:
            - {header: "Model", cell: "{model_name}"}
            - {header: "Requests", cell: "{n_requests}"}
            - {header: "Requests with web use", cell: "{n_web_requests}"}
            - {header: "Share with web use", cell: "{web_share!p:r1}"}
            - {header: "Total web calls", cell: "{n_web_calls}"}
            - {header: "Requests with code use", cell: "{n_code_requests}"}
            - {header: "Share with code use", cell: "{code_share!p:r1}"}
            - {header: "Total code calls", cell: "{n_code_calls}"}
    columns:
      - name: model_id
        description: The model's id; null in the row that totals all models.
      - name: n_web_requests
        description: The number of requests that searched the web.
      - name: web_share
        description: The fraction of requests that searched the web.
      - name: n_web_calls
        description: The number of web searches.
      - name: n_code_requests
        description: The number of requests that ran code.
      - name: code_share
        description: The fraction of requests that ran code.
      - name: n_code_calls
        description: The number of times that code was run.

  - name: paper_harness_disclosure
    description: One row per model that can be called and has answers, stating how they were asked for.
    config:
      meta:
        export:
          table: A16
          file: harness-disclosure
          arm: "{paper_arm}"
          title: How each model was asked
          needs: model with a litellm_model
          note: >-
            From the stored requests{is_paper:?, and for the archive's answers from the paper}. A
            slash separates settings that varied. An alias may come to mean a newer build of a
            model, and a dated snapshot may not.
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
