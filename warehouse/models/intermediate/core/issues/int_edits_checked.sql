with answers as (
    select * from {{ ref('int_attempts_parsed') }}
    where is_answered
),

edits as (
    select distinct
        answers.arm,
        descriptions.quantity_id,
        format(
            'its {} was {}, and is now {}',
            descriptions.field,
            coalesce('"' || left(descriptions.text_then, 80) || '"', 'another'),
            '"' || left(descriptions.text_now, 80) || '"'
        ) as edit
    from {{ ref('stg_raw__descriptions') }} as descriptions
    inner join answers using (import_id, quantity_id)
    where
        descriptions.text_then is distinct from descriptions.text_now
        and coalesce(descriptions.arm = answers.arm, true)
),

{% set as_map = literal('"map(varchar, varchar)"') %}
traits as (
    select
        arm,
        persona_id,
        unnest(map_entries(json_transform(traits, {{ as_map }}))) as was
    from (
        select distinct
            arm,
            persona_id,
            traits
        from answers
    ) as told
),

-- What an arm now says that it sets, against what its answers were asked with.
mismatches as (
    select distinct
        arm,
        unnest(list_filter(
            [
                {% for name in ['system_message', 'temperature', 'reasoning_effort', 'mechanism'] %}
                    if(
                        arms.{{ name }} is not null
                        and arms.{{ name }} is distinct from answers.protocol.{{ name }},
                        '{{ name }}',
                        null
                    ),
                {% endfor %}
                if(
                    if(answers.is_event, arms.event_template_hash, arms.template_hash)
                    != answers.template_hash,
                    'prompt',
                    null
                ),
                if(
                    arms.has_own_levels and not answers.is_event
                    and arms.asked_levels != answers.levels,
                    'answer, confidence or quantiles',
                    null
                ),
                if(coalesce(arms.clarification, '') != answers.clarification, 'clarification', null)
            ],
            lambda name: name is not null
        )) as setting
    from answers
    inner join {{ ref('stg_registry__arms') }} as arms using (arm)
    where answers.is_readable and answers.protocol is not null
)

select
    'arm_changed' as issue,
    arm,
    format(
        'Its answers were not asked with the {} that it now has in factors.csv or arms.csv. Undo '
        || 'the edit, or make the new setting a new level.',
        string_agg(setting, ' and ' order by setting)
    ) as detail
from mismatches
group by arm
union all by name
select
    'quantity_changed' as issue,
    arm,
    quantity_id,
    format(
        'The quantity was edited after it was answered: {}. Undo the edit, or give the new '
        || 'question a new id, or the new context a new round.',
        string_agg(edit, '; ' order by edit)
    ) as detail
from edits
group by arm, quantity_id
union all by name
select
    'persona_changed' as issue,
    traits.arm,
    format(
        'Personas that were edited after they were answered: {}, such as {}. Undo the edit, or '
        || 'give the new persona a new id.',
        count(distinct persona_id),
        min(format(
            '{}, whose {} was "{}", and is now "{}"',
            persona_id, was.key, left(was.value, 80), left(coalesce(labels[was.key], ''), 80)
        ))
    ) as detail
from traits
inner join {{ ref('personas') }} using (persona_id)
where map_contains(labels, was.key) and labels[was.key] is distinct from was.value
group by traits.arm
union all by name
select distinct
    'unregistered_arm' as issue,
    arm,
    format(
        'The study no longer has {}. If you renamed it, put the old name in the new row''s '
        || 'former_ids. To leave it out, put its row back with is_excluded set to true.',
        coalesce(
            nullif(array_to_string(list_transform(map_entries(arms.lacking), lambda lost: if(
                lost.key = 'round',
                format('the round {} in rounds.csv', lost.value),
                format('the level {}={} in factors.csv', lost.key, lost.value)
            )), ', nor '), ''),
            format('the arm {} in arms.csv', arm)
        )
    ) as detail
from answers
inner join {{ ref('stg_registry__arms') }} as arms using (arm)
where not arms.is_registered and (answers.origin = 'elicit' or cardinality(arms.lacking) > 0)
