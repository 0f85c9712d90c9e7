models:
  - name: int_requests_costed
    description: One row per specification and cell, with its requests' tokens and cost.

unit_tests:
  - name: unknown_costs_are_zero_only_in_the_paper
    model: int_requests_costed
    given:
      - input: ref('int_specifications_chosen')
        format: sql
        rows: |
          select *, true as is_reading
          from (values ('published', false, true), ('corrected', true, false))
            as rows (spec_id, is_chosen, has_paper_conventions)
      - input: ref('stg_raw__requests')
        format: sql
        rows: |
          select
            *, 'main' as arm, 'q' as quantity_id, 1 as n_prompt_tokens, 1 as n_completion_tokens
          from (values
            ('gap', 1, null, false), ('gap', null, null, false),
            ('routed', null, 2, false), ('routed', null, null, true)
          ) as rows (model_id, estimated_cost_usd, provider_cost_usd, is_refused)
    expect:
      rows:
        - {spec_id: published, model_id: gap, cost_usd: 1}
        - {spec_id: published, model_id: routed, cost_usd: null}
        - {spec_id: corrected, model_id: gap, cost_usd: null}
        - {spec_id: corrected, model_id: routed, cost_usd: 2}
