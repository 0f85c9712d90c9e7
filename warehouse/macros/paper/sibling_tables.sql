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
    from {{ ref('int_paper_sets_ranked') }}
    inner join {{ ref('stg_registry__models') }} using (model_id)
    where is_chosen and set_id = {{ literal(set_id) }} and {{ has_paper_quantities() }}
{%- endmacro %}

{% macro disagreement_where(condition) -%}
    select {{ disagreement_columns() }}
    from {{ ref('int_paper_quantities_compared') }}
    inner join {{ ref('int_sets_listed') }} using (quantity_id)
    where is_chosen and {{ condition }}
{%- endmacro %}

{% macro contrast_of_arm(arm) -%}
    select * exclude (baseline_arm)
    from ({{ beside_baselines(ref('paper_cells')) }}) as contrasts
    where arm = {{ literal(arm) }} and {{ has_paper_quantities() }}
{%- endmacro %}
