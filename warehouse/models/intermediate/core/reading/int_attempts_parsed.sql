with kinds as (
    select
        quantity_id,
        kind,
        options,
        kind != 'number' as is_event
    from {{ ref('stg_registry__quantities') }}
),

-- A reply in text is read by today's pattern, so that a corrected one rereads old answers.
patterns as (
    select
        arms.arm,
        coalesce(arms.reply_pattern, settings.reply_pattern, '') as reply_pattern,
        coalesce(settings.decimal_mark, '') as decimal_mark,
        settings.reply_match = 'last' as takes_last
    from {{ ref('stg_registry__arms') }} as arms
    cross join {{ ref('settings') }} as settings
),

answers as materialized (
    select
        attempts.* exclude (response_text, earlier_turns),
        kinds.is_event,
        case
            -- A pick is the point of an event or of options.
            when kinds.kind in ('ordered', 'choice') or (kinds.is_event and len(levels) = 1)
                then parse_options(
                    response_text, kinds.options, len(levels) = 1, is_text,
                    coalesce(finish_reason, ''), reply_pattern, decimal_mark, takes_last
                )
            when is_text
                then parse_text(
                    response_text, coalesce(kinds.is_event, false), levels,
                    coalesce(finish_reason, ''), reply_pattern, decimal_mark, takes_last
                )
            when kinds.is_event then parse_probability(response_text, coalesce(finish_reason, ''))
            else parse_reply(response_text, levels, coalesce(finish_reason, ''))
        end as answer
    from {{ ref('stg_raw__attempts') }} as attempts
    left join kinds using (quantity_id)
    left join patterns using (arm)
),

parsed as (
    select
        answers.*,
        {{ is_off_the_scale('answer.quantiles') }} as is_off_the_scale,
        is_answered and coalesce(answer.status != 'unusable', false) and not is_off_the_scale
            as is_readable
    from answers
    left join {{ ref('stg_registry__quantities') }} using (quantity_id)
),

requests as materialized (
    select read_request(requests.record) as request
    from {{ source('raw', 'requests') }} as requests
    inner join {{ source('raw', 'active_imports') }} as imports using (import_id)
    where imports.origin = 'elicit'
),

seats as (
    {{ seats_of_displaced('parsed') }}
    union all
    {{ seats_of_personas('parsed') }}
)

select
    parsed.* exclude (
        answer, is_off_the_scale, error_text, failure_class, request_id, run_index, asked_at
    ),
    -- Requests that failed before a study had personas are no slots of the cell that they fill.
    if(
        is_readable or count(persona_id) over (partition by arm, model_id, quantity_id) = 0,
        coalesce(seats.seat, parsed.run_index),
        seats.seat
    ) as run_index,
    coalesce(request.started_at::timestamp, parsed.asked_at) as asked_at,
    request.protocol,
    request.max_tokens,
    request.n_asked,
    request.is_mechanism_checked,
    answer.quantiles as written_quantiles,
    answer.stated_point,
    answer.probability,
    answer.chances,
    coalesce(answer.is_rescaled, false) as is_rescaled,
    coalesce(answer.status, 'unusable') as parse_status,
    coalesce(answer.is_coerced, false) as is_coerced,
    coalesce(answer.quantiles != list_sort(answer.quantiles), false) as is_reordered,
    case
        when is_readable then null
        when is_off_the_scale then 'outside_support'
        -- What the pattern of the day made of a text is out of date. What the provider said is not.
        when
            is_text and failure_class not in ('budget_exhausted', 'refusal', 'server_error')
            and answer.unusable_reason != 'empty'
            then answer.unusable_reason
        else coalesce(
            failure_class,
            (
                select arg_min(patterns.failure_class, patterns.rowid)
                from {{ ref('failure_patterns') }} as patterns
                where contains(lower(parsed.error_text), patterns.phrase)
            ),
            answer.unusable_reason,
            if(error_text is null and answer is null, 'empty', 'other')
        )
    end as failure_class
from parsed
left join seats using (attempt_id)
left join requests on parsed.request_id = request.request_id
