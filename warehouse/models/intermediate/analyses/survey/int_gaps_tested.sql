{% set keys = 'arm, model_id, benchmark_id, quantity_id' %}

-- Unordered options have no mean, and are compared in each one's share.
with pairs as (
    select * from {{ ref('int_samples_paired') }}
    where option = '' or kind = 'choice'
),

levels as (
    select
        *,
        'level' as aspect,
        count(*) over (partition by {{ keys }}) as n_options,
        if(n_options > 2, n_options, 1) as n_tries
    from ({{ two_samples('pairs', keys ~ ', option', variance_of_picks()) }}) as compared
),

-- Variety is the mean distance between two answers. Picks vary more than chances do, whoever gives
-- them, so the two are not compared in it.
sides as (
    select
        {{ keys }},
        kind,
        option,
        persona_id,
        unnest([false, true]) as is_reference,
        unnest([y, reference_y]) as answer
    from pairs
    where n_picked != 1
),

sorted as (
    select
        *,
        answer - min(answer) over (partition by {{ keys }}, option, is_reference) as x
    from sides
    where answer is not null
),

-- Each answer's mean distance from the others, from running totals.
distances as (
    select
        *,
        (
            x * (2 * row_number() over so_far - count(*) over whole)
            - 2 * sum(x) over so_far + sum(x) over whole
        ) / nullif(count(*) over whole - 1, 0) as distance
    from sorted
    window
        whole as (partition by {{ keys }}, option, is_reference),
        so_far as (whole order by x, persona_id rows unbounded preceding)
),

apart as (
    select
        {{ keys }},
        persona_id,
        sum(distance / if(kind = 'choice', 2, 1)) filter (where not is_reference) as y,
        sum(distance / if(kind = 'choice', 2, 1)) filter (where is_reference) as reference_y
    from distances
    group by {{ keys }}, persona_id
),

-- An answer is in each distance from both ends, which doubles the error. Where picks are split
-- evenly, all answers are equally far from the rest, and only the second-order term is left. That
-- matters between independent samples, which may differ in size.
estimates as (
    select * from levels
    union all by name
    select
        * replace (
            4 * variance + if(
                is_paired,
                0,
                2 * (mean_y / n_personas) ** 2 + 2 * (mean_reference / n_references) ** 2
            ) as variance
        ),
        'variety' as aspect,
        '' as option,
        1 as n_tries
    from ({{ two_samples('apart', keys) }}) as compared
),

tested as materialized (
    {{ with_test_over_personas('estimates', 'n_tries') }}
)

select
    *,
    {{ test_id('gap', keys ~ ', aspect') }} as test_id
from tested
qualify
    row_number() over (
        partition by {{ keys }}, aspect
        order by {{ significant('p_value') }} asc, {{ denoised('abs(estimate)') }} desc, option asc
    ) = 1
