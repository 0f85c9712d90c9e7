{# Each two respondents' scores on what they share of each family. A quantity without a family
   needs no summing, which spares a large panel a table of all pairs and questions. #}
{% macro meetings(scores) -%}
    {% for total in ['', 'sum'] %}
        select
            arm,
            outcome,
            mine.respondent,
            other.respondent as other_respondent,
            mine.family_id,
            {{ total }}(1) as n_shared,
            {{ total }}(mine.score) as own_score,
            {{ total }}(other.score) as other_score
        from {{ scores }} as mine
        inner join {{ scores }} as other using (arm, outcome, quantity_id)
        {{ 'where mine.has_family group by all' if total else 'where not mine.has_family union all' }}
    {% endfor %}
{%- endmacro %}

{% macro too_few_questions() -%}
    if(n_questions < 10, 'An interval needs ten scored questions.', null)
{%- endmacro %}

{# The cells of both kinds that have a score. An event's probability stands as its one quantile,
   without levels, so that medians and scores are taken in the same way. #}
{% macro scored_cells() -%}
    (
        select *, 'error' as outcome, len(cell_knots) as n_runs
        from {{ ref('int_forecasts_scored') }}
        where run_index is null and wis is not null
        union all by name
        select *, 'brier' as outcome, [forecast] as quantiles
        from {{ ref('int_events_scored') }}
        where run_index is null
    )
{%- endmacro %}
