{# What counts once in an interval: a quantity's family, or else the quantity alone. #}
{% macro family_id() -%}
    coalesce('family ' || lower(family), 'quantity ' || quantity_id)
{%- endmacro %}

{# The mean of a value over quantities, with its standard error. The quantity is the unit, never the
   run, and a family of quantities counts once. Rows are first averaged within each quantity, for
   each model and, with a null model_id, for all. There is no error from under five values. #}
{% macro over_quantities(rows, value, keys, by_model=true) -%}
    {%- set groups = keys ~ (', model_id' if by_model else '') -%}
    select
        {{ groups }},
        count(*) as n_quantities,
        if(abs(avg(value)) < 1e-12, 0, avg(value)) as estimate,
        if(count(*) >= 5 and stddev_samp(value) > 1e-10, stddev_samp(value) / sqrt(count(*)), null)
            as error
    from (
        select
            {{ groups }},
            avg(value) as value
        from (
            select
                {{ groups }},
                quantity_id,
                avg({{ value }}) as value
            from {{ rows }}
            group by {{ keys }}, quantity_id{{ ', rollup (model_id)' if by_model }}
        )
        inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
        group by {{ groups }}, coalesce('family ' || lower(family), 'quantity ' || quantity_id)
    )
    group by {{ groups }}
{%- endmacro %}

{# Adds p_holm, Holm's adjustment of each p_value over its family of tests. #}
{% macro with_holm(tests, family) -%}
    select
        * exclude (stepped),
        if(p_value is null, null, least(max(stepped) over (partition by {{ family }} order by p_value), 1))
            as p_holm
    from (
        select
            *,
            p_value * count(p_value) over (partition by {{ family }} order by p_value desc) as stepped
        from {{ tests }}
    )
{%- endmacro %}

{# Half of a 95% interval, and the two-sided p-value, from Student's t. #}
{% macro t_margin(error, df) -%}
    (student_quantile({{ df }}, 0.975) * {{ error }})
{%- endmacro %}

{% macro t_p_value(estimate, error, df) -%}
    (2 * student_tail({{ df }}, abs({{ estimate }}) / nullif({{ error }}, 0)))
{%- endmacro %}

{# One end of Wilson's 95% interval for a share of n trials; `sign` is - or +. #}
{% macro wilson_end(share, n, sign) -%}
    {%- set z2 = 3.841458820694124 -%}
    least(greatest(
        (
            {{ share }} + {{ z2 }} / (2 * {{ n }})
            {{ sign }} sqrt({{ z2 }} * ({{ share }} * (1 - {{ share }}) + {{ z2 }} / (4 * {{ n }})) / {{ n }})
        ) / (1 + {{ z2 }} / {{ n }}),
        0 * {{ share }}
    ), 1 + 0 * {{ share }})
{%- endmacro %}
