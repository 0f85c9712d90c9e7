{# All that a comparison knows of an outcome. The effect on a ratio is reported as exp() of its
   estimate, which is a difference of means, or else the log of a ratio of means. The outcomes of
   accuracy need true values. They are adjusted as a group of their own, so that a truth that
   arrives later moves no other p-value, and they have no movement, interactions or shares. #}
{% macro outcomes() -%}
    (
        values
        ('position', false, false, false),
        ('spread', true, false, false),
        ('error', true, true, true),
        ('coverage', false, false, true),
        ('probability', false, false, false),
        ('brier', true, true, true)
    ) as outcomes (outcome, is_ratio, is_ratio_of_means, is_accuracy)
{%- endmacro %}

{# An estimate and its interval as they are reported. Reads `is_ratio` and the columns of
   with_t_test from the row. #}
{% macro effect_columns() -%}
    if(is_ratio, exp(estimate), estimate) as effect,
    if(is_ratio, exp(estimate - margin), estimate - margin) as effect_low,
    if(is_ratio, exp(estimate + margin), estimate + margin) as effect_high
{%- endmacro %}

{# The unit of such an effect, as a column's YAML would name it. #}
{% macro effect_unit(outcome) -%}
    case when is_ratio then 'ratio' when {{ outcome }} = 'position' then 'widths' else 'change of share' end
{%- endmacro %}

{# The families that a study needs for a 95% interval of this half-width. #}
{% macro families_needed(variance, within) -%}
    case when {{ variance }} / {{ within }} is not null then
        greatest(ceil(3.84 * {{ variance }} / {{ within }} ** 2) + 2, {{ fewest_families() }})::bigint
    end
{%- endmacro %}

{# Joins two tables that have a row for each level, outcome and model, or all models. #}
{% macro same_comparison(mine, other) -%}
    {% for key in ['factor', 'level', 'outcome'] %}{{ mine }}.{{ key }} = {{ other }}.{{ key }} and {% endfor %}
    {{ mine }}.model_id is not distinct from {{ other }}.model_id
{%- endmacro %}
