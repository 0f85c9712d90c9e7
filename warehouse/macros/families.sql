{# What counts once in an interval: a quantity's family, or else the quantity alone. #}
{% macro family_id() -%}
    coalesce('family ' || lower(family), 'quantity ' || quantity_id)
{%- endmacro %}

{% macro fewest_families() -%}
    5
{%- endmacro %}

{# Average rows within each quantity, and then a family's quantities: for each model and, with a null
   model_id, for all. Each of `variances` becomes the variance of such an average. #}
{% macro by_family(rows, keys, means, variances=[], by_model=true) -%}
    {%- set groups = keys ~ (', model_id' if by_model else '') -%}
    {%- set averages -%}
        {% for name in means %}, avg({{ name }}) as {{ name }}{% endfor %}
        {% for name in variances %}, avg({{ name }}) / count(*) as {{ name }}{% endfor %}
    {%- endset -%}
    select {{ groups }}, {{ family_id() }} as family_id, count(*) as n_questions {{ averages }}
    from (
        select {{ groups }}, quantity_id {{ averages }}
        from {{ rows }}
        group by {{ keys }}, quantity_id{{ ', rollup (model_id)' if by_model }}
    ) as averaged
    inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
    group by {{ groups }}, family_id
{%- endmacro %}

{# The mean of a value over the rows of by_family, with its standard error. Where `base` is not
   null, the estimate is the log of the value's total over the base's. The family is the unit, never
   the run. For a mean, the jackknife's error is the usual sd / √n. #}
{% macro over_families(families, keys, value, base='null::double') -%}
    select
        {{ keys }},
        count(*) as n_families,
        sum(n_questions)::bigint as n_questions,
        if(abs(any_value(whole)) < 1e-12, 0, any_value(whole)) as estimate,
        {{ jackknife_error('shift') }} as error
    from (
        select
            *,
            sum({{ value }}) over compared as own_total,
            sum({{ base }}) over compared as other_total,
            count(*) over compared as n_all,
            count(*) filter (where {{ value }} > 0 and {{ base }} > 0) over compared as n_positive,
            if(other_total is null, own_total / n_all, {{ log_ratio() }}) as whole,
            if(
                other_total is null,
                (whole - ({{ value }})) / nullif(n_all - 1, 0),
                {{ shift_without(value, base) }}
            ) as shift
        from {{ families }}
        where {{ value }} is not null
        window compared as (partition by {{ keys }})
    ) as left_out
    group by {{ keys }}
{%- endmacro %}

{# Both steps, for a mean. #}
{% macro over_quantities(rows, value, keys, by_model=true) -%}
    {%- set families = '(' ~ by_family(rows, keys, [value], by_model=by_model) ~ ') as families' -%}
    select *, n_families as n_quantities
    from ({{ over_families(families, keys ~ (', model_id' if by_model else ''), value) }}) as means
{%- endmacro %}

{# An aggregate: the standard error, from how an estimate shifts as each family is left out. #}
{% macro jackknife_error(shift) -%}
    sqrt((count(*) - 1) * var_pop({{ shift }}))
{%- endmacro %}

{# The log of `own_total` over `other_total`, and its shift when one family's part is left out of
   each. That needs `n_positive`, the families in which both parts are above zero, to be two. #}
{% macro log_ratio() -%}
    case
        when own_total = other_total then 0
        when own_total = 0 then '-inf'::double
        when other_total > 0 then ln(own_total / other_total)
    end
{%- endmacro %}

{% macro shift_without(own, other) -%}
    if(
        n_positive > 1,
        ln(greatest(1 - ({{ own }}) / own_total, 1e-15)) - ln(greatest(1 - ({{ other }}) / other_total, 1e-15)),
        null
    )
{%- endmacro %}
