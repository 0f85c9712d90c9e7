{# Select lists that sibling tables of the paper share. #}

{# Another study may happen to call a set `simulation`, or an arm `mechanism`. #}
{% macro has_paper_quantities() -%}
    (select settings.has_paper_quantities from {{ ref('settings') }} as settings)
{%- endmacro %}

{% macro overview_of_set(set_id) -%}
    select
        model_id,
        model_name,
        organization,
        mean_magnitude_rank,
        mean_width_rank,
        mean_magnitude,
        mean_width_90,
        success_rate,
        cost_per_run_usd
    from {{ ref('set_overviews') }}
    where set_id = {{ literal(set_id) }} and {{ has_paper_quantities() }}
{%- endmacro %}

{% macro disagreement_where(condition) -%}
    select
        quantity_id,
        quantity_name,
        lowest_model_name,
        lowest_center,
        highest_model_name,
        highest_center,
        spread,
        mean_width_90,
        spread_to_width,
        center_ratio,
        working_spread,
        working_width
    from {{ ref('set_disagreements') }}
    where {{ condition }}
{%- endmacro %}

{% macro contrast_of_arm(arm) -%}
    select
        model_id,
        model_name,
        quantity_id,
        quantity_name,
        baseline_center,
        center,
        center_change,
        baseline_p05,
        baseline_p95,
        baseline_width_90,
        pooled_p05,
        pooled_p95,
        width_90
    from {{ ref('arm_contrasts') }}
    where arm = {{ literal(arm) }} and {{ has_paper_quantities() }}
{%- endmacro %}
