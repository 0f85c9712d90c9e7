with compared as (
    select * from {{ ref('int_quantities_compared') }}
    inner join {{ ref('int_arms_listed') }} using (arm)
),

literature as (
    select
        'literature' as finding_kind,
        'literature' as topic,
        'share' as unit,
        sum(n_models_in_range) / sum(n_models) as estimate,
        [
            {{ detail("'inside'", unit="'count'", value='sum(n_models_in_range)') }},
            {{ detail("'centers'", unit="'count'", value='sum(n_models)') }}
        ] as details,
        arm,
        round,
        max(n_models) as n_models,
        count(*) as n_questions
    from compared
    semi join {{ ref('review_ranges') }} using (quantity_id)
    group by arm, round
),

disagreement as (
    select
        'disagreement' as finding_kind,
        'disagreement' as topic,
        quantity_id,
        'widths' as unit,
        spread_to_width as estimate,
        [
            {{ detail("'lowest'", 'lowest_model_name', "'own unit'", value='lowest_center') }},
            {{ detail("'highest'", 'highest_model_name', "'own unit'", value='highest_center') }}
        ] as details,
        arm,
        round,
        nullif(set_id, 'all') as set_id,
        n_models,
        count(*) over () as n_questions
    from compared
    inner join {{ ref('int_sets_listed') }} using (quantity_id)
    where is_headline and n_models > 1 and spread_to_width is not null
    qualify
        row_number() over (order by {{ denoised('spread_to_width') }} desc, quantity_name asc) = 1
        and n_questions > 1 and spread_to_width > 1e-9
),

beliefs as (
    select
        *,
        'number' as kind,
        'own unit' as unit,
        pooled_p50 as estimate,
        pooled_p05 as estimate_low,
        pooled_p95 as estimate_high
    from {{ ref('panel_beliefs') }}
    union all by name
    select
        *,
        'event' as kind,
        'share' as unit,
        probability as estimate
    from {{ ref('event_beliefs') }}
    where is_last_round
    qualify row_number() over (
        partition by quantity_id order by {{ denoised('probability') }} desc, option asc
    ) = 1
),

-- The first two questions of each kind, or the first four of one, take turns.
pools as (
    select
        beliefs.*,
        'pool' as finding_kind,
        if(count(*) over () < 10, 'answer', 'pool') as topic,
        row_number() over (partition by beliefs.kind order by quantities.quantity_order) as place,
        [{{ detail("'member'", 'member', 'null') }} for member in model_ids] as details,
        1 as n_questions,
        if(
            estimate_low is not null and quantity_id in (
                select runs.quantity_id from {{ ref('runs') }} as runs
                where not list_has_all(runs.levels, [0.05, 0.95])
            ),
            'The ends rest on assumed tails.',
            null
        ) as remark
    from beliefs
    inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
    order by place asc, beliefs.kind desc
    limit 4
)

select
    finding_kind,
    'quantities' as page,
    topic,
    place,
    kind,
    quantity_id,
    option,
    unit,
    estimate,
    estimate_low,
    estimate_high,
    details,
    arm,
    round,
    set_id,
    n_models,
    n_questions,
    remark
from (
    select * from literature
    union all by name
    select * from disagreement
    union all by name
    select * from pools
) as found
