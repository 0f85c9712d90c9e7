{# Rounding away floating-point noise, before values that have no unit are compared. #}
{% macro denoised(value) -%}
    round({{ value }}, 9)
{%- endmacro %}

{# The same for a value that has a unit, and so may be of any size: 12 significant digits. #}
{% macro significant(value) -%}
    printf('%.11e', ({{ value }})::double)::double
{%- endmacro %}

{# A difference, or zero if it is only rounding. Reads the `yardstick` from the row. #}
{% macro without_noise(difference) -%}
    if(abs({{ difference }}) < 1e-11 * yardstick, 0, {{ difference }})
{%- endmacro %}

{# avg() loses the last bit, which decides the ties between models' centers. #}
{% macro exact_mean(value, order_by) -%}
    (fsum({{ value }} order by {{ order_by }}) / count({{ value }}))
{%- endmacro %}

{# 1 for the smallest value; tied values share the mean of their ranks. #}
{% macro average_rank(value, partition_by) -%}
    (
        rank() over (partition by {{ partition_by }} order by {{ value }})
        + (count(*) over (partition by {{ partition_by }}, {{ value }}) - 1) / 2
    )
{%- endmacro %}

{# corr() gives NaN where a side is constant. #}
{% macro correlation(x, y) -%}
    nullif(corr({{ x }}, {{ y }}), 'nan'::double)
{%- endmacro %}

{# The Saez (2001) top rate, with welfare weight g = a / (a + gamma). #}
{% macro saez_rate(eti, pareto_a, gamma) -%}
    (
        {{ gamma }}
        / ({{ gamma }} + {{ pareto_a }} * ({{ pareto_a }} + {{ gamma }}) * greatest({{ eti }}, 0))
    )
{%- endmacro %}

{# Adds Holm and Benjamini-Hochberg p-values to tests that are marked is_in_family. A derived row
   restates another outcome of its group, and takes that one's values. #}
{% macro with_adjusted_p_values(tests, group_by) -%}
    with family as (
        select
            *,
            count(*) over (partition by spec_id) as family_size,
            row_number() over (partition by spec_id order by p_value) as place
        from {{ tests }}
        where is_in_family and not is_derived
    ),

    adjusted as (
        select
            {{ group_by }},
            outcome_id as tested_outcome_id,
            family_size,
            least(max(p_value * (family_size - place + 1)) over upward, 1) as holm_p,
            least(min(p_value * family_size / place) over downward, 1) as bh_p
        from family
        window
            upward as (partition by spec_id order by place),
            downward as (partition by spec_id order by place desc)
    )

    select *
    from {{ tests }}
    left join adjusted using ({{ group_by }}, tested_outcome_id)
{%- endmacro %}
