{% set subjects = [
    'beliefs', 'levels', 'interactions', 'skill', 'absentees', 'confidence', 'surveys'
] %}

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

found as (
    select * from own
    {% for name in subjects %}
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
