with effects as (
    select * from {{ ref('effects') }}
    where effect is not null
),

interacting as (
    select
        *,
        if(other_factor = 'model', 'models_differ', 'interaction') as finding_kind,
        row_number() over (
            order by
                {{ by_evidence('p_value') }}, factor, level_order, outcome, other_factor,
                other_level_order
        ) as clearness
    from {{ ref('interactions') }}
    where is_clear
),

-- Of the models, the one that stands out most clearly is set beside the one furthest from it.
qualifiers as (
    select * from interacting
    where finding_kind = 'interaction'
    union all by name
    select
        mine.* replace (found.p_holm as p_holm, true as is_clear, found.n_models as n_models),
        found.finding_kind,
        found.clearness,
        [
            {% for side in ['mine', 'other'] %}
                {{ detail(
                    "'model'", side ~ '.model_id', 'mine.unit', side ~ '.effect',
                    outcome='mine.outcome', is_clear=side ~ '.is_clear'
                ) }},
            {% endfor %}
        ] as details
    from interacting as found
    inner join effects as mine using (factor, level, outcome)
    inner join effects as other using (factor, level, outcome)
    where
        found.finding_kind = 'models_differ' and mine.model_id = found.other_level
        and other.model_id != mine.model_id
    qualify row_number() over (
        partition by factor, level, outcome
        order by found.clearness asc, abs(other.effect - mine.effect) desc, other.model_order asc
    ) = 1
),

-- The clearest qualifier of a headline follows it. Effects that cancel on average stand alone.
placed as (
    select
        qualifiers.*,
        headline.topic is not null as is_qualifier,
        coalesce(headline.place, 1) as place,
        if(
            row_number() over (
                partition by headline.topic, headline.place
                order by qualifiers.outcome != headline.outcome, clearness
            ) = 1,
            coalesce(headline.topic, 'qualifier'),
            null
        ) as topic
    from qualifiers
    left join {{ ref('int_findings_of_levels') }} as headline
        on
            qualifiers.factor = headline.factor and qualifiers.level = headline.level
            and qualifiers.kind = headline.kind
            and headline.topic is not null and headline.place_in_level = 1
)

select
    finding_kind,
    if(factor = 'round', 'rounds', 'effects') as page,
    topic,
    place,
    is_qualifier,
    is_clear,
    kind,
    factor,
    level,
    reference_level,
    other_factor,
    other_level,
    other_reference_level,
    outcome,
    model_id,
    unit,
    unit_name,
    {{ as_estimate('effect') }},
    p_holm,
    details,
    n_models,
    n_questions,
    no_interval_reason as remark
from placed
