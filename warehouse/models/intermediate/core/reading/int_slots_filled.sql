-- The attempt that fills each slot, of either kind of question.
with filled as (
    select
        *,
        is_readable as is_usable,
        list_sort(written_quantiles) as quantiles,
        count(*) over slot as n_slot_attempts
    from {{ ref('int_attempts_parsed') }}
    where run_index is not null and is_event is not null
    {{ filling_each_slot() }}
)

select
    arm,
    model_id,
    quantity_id,
    run_index,
    persona_id,
    attempt_id,
    is_event,
    is_readable,
    filled.levels,
    quantiles,
    if(probability is null, filled.chances, [1 - probability, probability]) as chances,
    served_model,
    n_slot_attempts as n_attempts,
    coalesce(models.is_benchmark, false) as is_benchmark,
    -- An answer is a forecast if it was given in time, or by a model that could not have known.
    coalesce(
        asked_at < resolved_on or (
            training_cutoff < resolved_on::date
            and not coalesce(protocol.has_tools or arms.has_tools, false)
        ),
        false
    ) as is_forecast,
    not is_forecast
    and coalesce(asked_at >= resolved_on or training_cutoff >= resolved_on::date, false)
        as is_after_resolution
from filled
inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
left join {{ ref('int_models_listed') }} as models using (model_id)
left join {{ ref('stg_registry__arms') }} as arms using (arm)
