with answered as (
    select distinct arm from {{ ref('int_attempts_parsed') }}
    where is_readable or is_recorded_as_parsed
),

rounds as (
    select
        round,
        rowid + 1 as round_order
    from {{ ref('rounds') }}
),

-- An arm that was imported under a new name need not be registered. After the first round, any
-- arm's name ends in its round.
named as (
    select
        names.arm,
        coalesce(rounds.round_order, 1) as round_order,
        if(
            rounds.round is null,
            names.arm,
            coalesce(
                nullif(regexp_replace(names.arm, '(^|,)round=[^,]+$', ''), ''), {{ main_arm() }}
            )
        ) as base_arm
    from (
        select arm from {{ ref('stg_registry__arms') }}
        union
        select arm from answered
    ) as names
    left join rounds on regexp_extract(names.arm, '(?:^|,)round=([^,]+)$', 1) = rounds.round
),

-- The paper's tables stay those of its own answers, in the published reading.
latest as (
    select coalesce(max(named.round_order), 1) as lead_order
    from named
    semi join answered using (arm)
    where
        named.base_arm = {{ main_arm() }} and not exists (
            from {{ ref('settings') }} as settings
            cross join {{ ref('int_specifications_chosen') }} as specs
            where settings.is_paper and specs.is_chosen and specs.has_paper_conventions
        )
)

select
    named.*,
    rounds.round,
    coalesce(bases.levels, map()) as levels,
    coalesce(bases.is_generated, false) as is_generated,
    if(bases.arm is null, {{ main_arm() }}, bases.baseline_arm) as baseline_arm,
    -- A cell is set beside its baseline's, and in a later round beside its own first round.
    case
        when named.round_order > 1 then named.base_arm
        when bases.arm is null then {{ main_arm() }}
        else bases.baseline_arm
    end as contrast_arm,
    named.arm in (select answered.arm from answered) as has_answers,
    named.round_order = latest.lead_order as is_in_lead_round,
    is_in_lead_round and named.base_arm = {{ main_arm() }} as is_lead
from named
cross join latest
left join rounds using (round_order)
left join {{ ref('stg_registry__arms') }} as bases on named.base_arm = bases.arm
