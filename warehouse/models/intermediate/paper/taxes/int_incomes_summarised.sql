-- Of several files of microdata, the one imported last counts.
with latest as (
    select
        import_id,
        parse_filename(source) as file_name
    from {{ source('raw', 'active_imports') }}
    where origin = 'microdata'
    order by import_id desc
    limit 1
),

units as (
    select
        agi as agi_usd,
        weight,
        size
    from {{ source('raw', 'tax_units') }}
    semi join latest using (import_id)
),

-- A weighted quantile is the first sorted value whose cumulative weight reaches its share.
positive as (
    select
        agi_usd,
        sum(weight) as units_weight,
        sum(units_weight) over (order by agi_usd) / sum(units_weight) over () as reached
    from units
    where agi_usd > 0
    group by agi_usd
),

tail as (
    select
        min(agi_usd) as threshold_usd,
        weighted_avg(agi_usd, units_weight) as tail_mean_usd
    from positive
    where reached >= 0.99 - 1e-12
),

persons as (
    select
        greatest(agi_usd, 0) / size as income,
        sum(weight * size) as n_persons,
        sum(n_persons) over (order by income) / sum(n_persons) over () + 1e-12 as reached,
        sum(n_persons * income) over (order by income) as income_so_far
    from units
    group by income
),

spread as (
    select
        {% for percent in [10, 50, 90] %}
            min(income) filter (where reached >= {{ percent / 100 }}) as income_p{{ percent }}_usd,
        {% endfor %}
        weighted_avg(income, n_persons) as mean_income_usd,
        1 - weighted_avg(2 * income_so_far - n_persons * income, n_persons) / max(income_so_far)
            as gini
    from persons
),

sources as (
    select
        tail.*,
        spread.*,
        true as has_microdata,
        (select 'the microdata in ' || latest.file_name from latest) as income_source
    from tail
    cross join spread
    where tail.threshold_usd is not null
    union all by name
    select
        * exclude (source, demogrant_usd, demogrant_rate),
        false as has_microdata,
        source as income_source,
        demogrant_usd / demogrant_rate as mean_income_usd
    from {{ ref('published_incomes') }}
)

select
    *,
    tail_mean_usd / (tail_mean_usd - threshold_usd) as pareto_a
from sources
order by has_microdata desc
limit 1
