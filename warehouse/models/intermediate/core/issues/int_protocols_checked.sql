{% set settings = [
    'litellm_model', 'mechanism', 'temperature', 'reasoning_effort', 'system_message',
    'request_options', 'has_tools'
] %}

with answers as (
    select * from {{ ref('int_attempts_parsed') }}
    where is_answered
),

-- For each cell, and for each model over its cells: the settings in which the requests differ.
compared as (
    select
        arm,
        model_id,
        quantity_id,
        count(protocol) between 1 and count(*) - 1 as is_partly_imported,
        concat_ws(
            ', '
            {% for name in settings %}
                , if(
                    count(distinct [protocol.{{ name }}]) filter (where protocol is not null) > 1,
                    '{{ name }}',
                    null
                )
            {% endfor %}
        ) as differing
    from answers
    where failure_class is null
    group by grouping sets ((arm, model_id, quantity_id), (arm, model_id))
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
    where descriptions.text_then is distinct from descriptions.text_now
)

select
    if(quantity_id is null, 'several_protocols', 'mixed_protocols') as issue,
    arm,
    model_id,
    quantity_id,
    if(
        differing = '',
        'Some runs were elicited, and others imported, under settings that are not known.',
        format('The runs were asked with different settings of {}.', differing)
    ) as detail
from compared
where differing != '' or (is_partly_imported and quantity_id is not null)
qualify quantity_id is not null or count(*) over (partition by arm, model_id) = 1
union all by name
select
    'served_model_changed' as issue,
    arm,
    model_id,
    quantity_id,
    format('Answered by {}.', string_agg(distinct served_model, ' and ' order by served_model))
        as detail
from answers
group by arm, model_id, quantity_id
having count(distinct served_model) > 1
union all by name
select
    'quantity_changed' as issue,
    arm,
    quantity_id,
    format(
        'The quantity was edited after it was answered: {}. Undo the edit, or give the new '
        || 'question a new id.',
        string_agg(edit, '; ' order by edit)
    ) as detail
from edits
group by arm, quantity_id
union all by name
select distinct
    'unregistered_arm' as issue,
    arm,
    format(
        'arms.csv has no row for {}. If you renamed it, put this id in the new row''s former_ids. '
        || 'To leave it out, put its row back with is_excluded set to true.',
        arm
    ) as detail
from answers
anti join {{ ref('stg_registry__arms') }} using (arm)
where origin = 'elicit'
