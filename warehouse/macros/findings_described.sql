{# The findings that rest on no interval, for key_findings. Each gives those of its columns that
   apply, and a `priority` if it may be a headline. #}

{# How far each fact holds. Of a test, that is its sign, since its p-value here is not adjusted. #}
{% macro facts_held() -%}
    select
        fact_id,
        kinds.what_holds,
        count(*) as n_specifications,
        count(*) filter (
            where if(curves.p_value is null, curves.holds, sign(curves.value) = sign(facts.value))
        ) as n_holding
    from {{ ref('specification_curves') }} as curves
    inner join {{ ref('facts') }} as facts using (fact_id)
    inner join {{ ref('fact_kinds') }} as kinds using (fact_kind)
    group by fact_id, kinds.what_holds
{%- endmacro %}

{# The study's own sentence is as firm as the least robust fact that it cites. Reads `held`. #}
{% macro own_findings() -%}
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
        if(list_has_all((select list(fact_id) from {{ ref('facts') }}), fact_ids), 0, null)
            as priority,
        held.* exclude (fact_id)
    from {{ ref('findings') }} as findings
    left join held on contains(replace(findings.sentence, ' ', ''), '{' || held.fact_id || '}')
    qualify row_number() over (
        partition by findings.rowid order by n_holding / n_specifications, held.fact_id
    ) = 1
{%- endmacro %}

{% macro literature_finding() -%}
    select
        'literature' as finding_kind,
        'facts' as page,
        50 as priority,
        ['in_range_share'] as fact_ids,
        'share' as unit,
        sum(n_models_in_range) / sum(n_models) as estimate,
        max(n_models) as n_models,
        count(*) as n_questions,
        ['review-ranges'] as evidence
    from {{ ref('review_ranges') }}
    having count(*) > 0
{%- endmacro %}

{% macro disagreement_finding() -%}
    select
        'disagreement' as finding_kind,
        'quantities' as page,
        60 as priority,
        quantity_id,
        'widths' as unit,
        spread_to_width as estimate,
        [
            {{ detail("'lowest'", 'lowest_model_name', "'own unit'", value='lowest_center') }},
            {{ detail("'highest'", 'highest_model_name', "'own unit'", value='highest_center') }}
        ] as details,
        nullif(set_id, 'all') as set_id,
        n_models,
        count(*) over () as n_questions,
        [quantity_id] as evidence,
        -- The fact is over the subpanels too, which may reach beyond the headline set.
        if(
            count(*) over () = (
                select count(distinct quantity_id) from {{ ref('set_disagreements') }}
                where n_models > 1 and spread_to_width is not null
                    and quantity_id in {{ grid_quantities() }}
            ),
            ['most_disputed'],
            []
        ) as fact_ids
    from {{ ref('set_disagreements') }}
    where is_headline and n_models > 1 and spread_to_width is not null
    qualify
        row_number() over (order by {{ denoised('spread_to_width') }} desc, quantity_name asc) = 1
        and n_questions > 1 and spread_to_width > 1e-9
{%- endmacro %}

{% macro rereading_finding() -%}
    select
        'rereading' as finding_kind,
        'rereading' as page,
        80 as priority,
        model_id,
        quantity_id,
        'count' as unit,
        sum(n_misrecorded_runs) over () as estimate,
        if(abs(shift) > 1e-9, [
            {{ detail("'published'", unit="'own unit'", value='published_center') }},
            {{ detail("'corrected'", unit="'own unit'", value='corrected_center') }}
        ], []) as details,
        (select count(*) from {{ ref('runs') }} as runs where runs.arm = {{ lead_arm() }}) as n_runs,
        [page] as evidence
    from {{ ref('reading_changes') }}
    where arm = {{ lead_arm() }} and n_misrecorded_runs > 0
    qualify row_number() over (order by abs(shift) desc, model_id asc, quantity_id asc) = 1
{%- endmacro %}
