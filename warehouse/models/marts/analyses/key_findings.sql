with own as (
    select
        'own' as finding_kind,
        'facts' as page,
        findings.rowid as place,
        sentence,
        list_filter(
            list_transform(string_split(findings.evidence, ';'), lambda name: trim(name)),
            lambda name: name != ''
        ) as evidence,
        list_transform(regexp_extract_all(sentence, '[{]([^{}]+)[}]', 1), lambda name: trim(name))
            as fact_ids,
        if(list_has_all((select list(fact_id) from {{ ref('facts') }}), fact_ids), 'own', null)
            as topic
    from {{ ref('findings') }} as findings
),

compared as (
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
),

found as (
    select * from own
    {% for name in ['literature', 'disagreement', 'pools'] %}
        union all by name
        select
            *,
            'quantities' as page
        from {{ name }}
    {% endfor %}
    {% for name in ['levels', 'skill', 'confidence', 'surveys'] %}
        union all by name
        select * from {{ ref('int_findings_of_' ~ name) }}
    {% endfor %}
    {% if has_paper_tier() %}
        union all by name
        select * from {{ ref('int_findings_reread') }}
    {% endif %}
),

ordered as (
    select
        found.*,
        ranks.last_headline,
        row_number() over (
            order by
                ranks.finding_rank asc, page asc, found.place asc, is_qualifier is true asc,
                kind desc, finding_kind asc, {{ by_evidence('p_holm') }} asc, outcome asc,
                other_factor asc, other_level asc, factor asc, level asc, arm asc
        ) as finding_order,
        bool_or(found.topic = 'own') over () as has_own
    from found
    left join {{ ref('finding_ranks') }} as ranks
        on found.topic = ranks.topic and (ranks.place is null or found.place = ranks.place)
)

select
    finding_order,
    finding_kind,
    -- The study's own sentences come first, and bring one more place with them.
    coalesce(finding_order - (has_own is true)::integer <= last_headline, false) as is_headline,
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
    quantity_id,
    subject_name,
    other_name,
    unit,
    estimate,
    estimate_low,
    estimate_high,
    p_holm,
    coalesce(details, []) as details,
    arm,
    round,
    set_id,
    n_models,
    n_questions,
    n_scored,
    n_levels,
    n_runs,
    remark,
    sentence,
    coalesce(fact_ids, []) as fact_ids,
    page,
    case
        when page = 'facts' then coalesce(evidence, [])
        when page in ('quantities', 'survey') and quantity_id is not null then [quantity_id]
        else [page]
    end as evidence,
    is_forecast,
    unit_name,
    option
from ordered
order by finding_order
