{# Comparing two samples of personas: a level with its reference, or a model with people. #}

{% macro fewest_personas() -%}
    5
{%- endmacro %}

{# One row for each persona, with its `y` and its `reference_y`, from rows with a `y` that say
   whether they are of the reference. Where half of the smaller sample is in the other too, the rest
   are left out, so that who answered cannot pass for a difference. #}
{% macro side_by_side(rows, keys) -%}
    select * from (
        select
            {{ keys }},
            persona_id,
            max(sides.y) filter (where not is_reference) as y,
            max(sides.y) filter (where is_reference) as reference_y
        from {{ rows }} as sides
        group by {{ keys }}, persona_id
    ) as personas
    window samples as (partition by {{ keys }})
    qualify
        y - reference_y is not null
        or 2 * count(y - reference_y) over samples
        < least(count(y) over samples, count(reference_y) over samples)
{%- endmacro %}

{# The variance of the difference between two independent means, from each one's own. That is
   Welch's. But a small sample with few distinct values may lack a rare answer, and seem to have no
   noise. So under ten values, it is no less than Student's, which pools the two samples. #}
{% macro variance_of_difference(first, first_n, second, second_n, n_values) -%}
    greatest({{ first }} + {{ second }}, if(
        {{ n_values }} < 10,
        ({{ first }} * {{ first_n }} * ({{ first_n }} - 1) + {{ second }} * {{ second_n }} * ({{ second_n }} - 1))
        / nullif({{ first_n }} + {{ second_n }} - 2, 0) * (1 / {{ first_n }} + 1 / {{ second_n }}),
        null
    ))
{%- endmacro %}

{# An aggregate of int_samples_paired. Where one side gave chances and the other picks, the picks
   have the noise that those chances imply, even if nobody happened to make a rare one. #}
{% macro variance_of_picks() -%}
    if(
        bool_and(n_picked = 1 and kind != 'ordered'),
        avg(y * (1 - y)) / count(reference_y) + avg(reference_y * (1 - reference_y)) / count(y),
        null
    )
{%- endmacro %}

{# Compare the means of side_by_side's rows: by the paired t if every persona has both, and else as
   independent samples. #}
{% macro two_samples(rows, keys, least_variance='null') -%}
    select
        {{ keys }},
        count(y) as n_personas,
        count(reference_y) as n_references,
        least(n_personas, n_references) as n_fewer,
        count(y - reference_y) = count(*) as is_paired,
        avg(y) as mean_y,
        avg(reference_y) as mean_reference,
        1e-11 * greatest(max(abs(y)), max(abs(reference_y))) as rounding,
        if(abs(mean_y - mean_reference) < rounding, 0, mean_y - mean_reference) as estimate,
        var_samp(y) / n_personas as own_part,
        var_samp(reference_y) / n_references as other_part,
        case
            when is_paired then count(distinct y - reference_y)
            when n_personas < n_references then count(distinct y)
            else count(distinct reference_y)
        end as n_values,
        greatest({{ least_variance }}, if(
            is_paired,
            var_samp(y - reference_y) / n_personas,
            {{ variance_of_difference('own_part', 'n_personas', 'other_part', 'n_references', 'n_values') }}
        )) as exact_variance,
        if(sqrt(exact_variance) < rounding, 0, exact_variance) as variance,
        if(
            is_paired or own_part + other_part = 0,
            n_fewer - 1,
            (own_part + other_part) ** 2 / nullif(
                own_part ** 2 / (n_personas - 1) + other_part ** 2 / (n_references - 1), 0
            )
        ) as degrees_of_freedom
    from {{ rows }}
    group by {{ keys }}
{%- endmacro %}

{# Adds the margin of a 95% interval and the p-value to such estimates, or says why there are none.
   A difference that is the same for every persona has no error, and gets the sign test's p-value.
   One that was picked from `n_tries` is widened by Bonferroni's rule. #}
{% macro with_test_over_personas(estimates, n_tries='1') -%}
    select
        *,
        case
            when n_fewer < {{ fewest_personas() }} then format(
                'An interval needs five personas on each side, and this has {}.', n_fewer
            )
            when variance = 0 and estimate = 0 then 'There is no interval, since no answers differ.'
        end as no_interval_reason,
        case
            when no_interval_reason is not null then null
            when variance = 0 then 0
            else sqrt(variance) * student_quantile(degrees_of_freedom, 1 - 0.025 / {{ n_tries }})
        end as margin,
        case
            when no_interval_reason is not null then null
            when variance = 0 then least({{ n_tries }} * 2 * 0.5 ** n_fewer, 1)
            else least({{ n_tries }} * {{ t_p_value('estimate', 'sqrt(variance)', 'degrees_of_freedom') }}, 1)
        end as p_value
    from {{ estimates }}
{%- endmacro %}

{# The unit of a survey's answers, as a column's YAML would name it, and its name. #}
{% macro unit_of_answers() -%}
    if(quantities.kind = 'number', 'own unit', 'share') as unit,
    if(quantities.kind = 'number', quantities.unit, null) as unit_name
{%- endmacro %}
