with parsed as materialized (
    select
        * exclude (response_text, line_hash),
        parse_answer(response_text) as answer
    from {{ ref('stg_raw__attempts') }}
)

select
    * exclude (answer, error_text, failure_class),
    answer.quantiles as written_quantiles,
    answer.stated_point,
    coalesce(answer.status, 'unusable') as parse_status,
    coalesce(answer.is_coerced, false) as is_coerced,
    coalesce(answer.quantiles != list_sort(answer.quantiles), false) as is_reordered,
    -- Putting the quantiles in order, or taking the stated point for the median, is no misreading.
    case
        when is_recorded_as_parsed is null then false
        when not is_recorded_as_parsed then is_answered and answer.quantiles is not null
        when answer.quantiles is null then true
        else
            recorded_quantiles not in (answer.quantiles, {{ running_maximum('answer.quantiles') }})
            or recorded_point is null
            or not list_contains([answer.stated_point, answer.quantiles[3]], recorded_point)
    end as is_misrecorded,
    case
        when is_answered and answer.quantiles is not null then null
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
