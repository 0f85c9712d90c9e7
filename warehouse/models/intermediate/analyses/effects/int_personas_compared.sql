{% set keys = 'factor, level, outcome, model_id, quantity_id, option' %}

-- Each stratum is measured from the middle of its two cells. So it does not matter in which strata
-- a person happened to be. The middle is put at 1, against which rounding noise is judged.
with centered as (
    select
        * exclude (y, reference_y),
        (avg(paired.y) over stratum + avg(paired.reference_y) over stratum) / 2 as middle,
        1 + paired.y - middle as y,
        1 + paired.reference_y - middle as reference_y
    from {{ ref('int_personas_paired') }} as paired
    window stratum as (partition by factor, arm, model_id, quantity_id, outcome, option)
),

-- A persona counts once, however many strata, models and questions it is in.
averaged as (
    select
        {{ keys }},
        persona_id,
        avg(rows.y) as y,
        avg(rows.reference_y) as reference_y
    from ({{ for_each_and_all('centered') }}) as rows
    group by factor, level, outcome, model_id, option, persona_id, rollup (quantity_id)
    having quantity_id is not null or option = ''
),

estimates as (
    {{ two_samples('averaged', keys) }}
)

select
    {{ keys }},
    estimate,
    variance,
    margin,
    p_value,
    no_interval_reason,
    if(is_paired, n_personas, n_personas + n_references) as n_personas
from ({{ with_test_over_personas('estimates') }}) as tested
