with forecasts as (
    select
        scored.*,
        curve.recalibrated_probability,
        if(truth = 1, forecast, 1 - forecast) as chance_given,
        -- One certain miss would make the log score infinite.
        least(greatest(chance_given, 0.001), 0.999) as held_chance
    from {{ ref('int_events_scored') }} as scored
    left join {{ ref('event_reliability') }} as curve
        on
            scored.arm = curve.arm and scored.model_id = curve.model_id
            and scored.forecast = curve.probability
    where scored.run_index is null
),

scores as (
    select
        arm,
        model_id,
        count(*) as n_questions,
        avg(brier) as mean_brier,
        avg(-ln(held_chance)) as log_score,
        avg({{ brier_score('recalibrated_probability') }}) as recalibrated_brier,
        if(recalibrated_brier is null, null, var_pop(truth)) as uncertainty,
        count(*) filter (where {{ denoised('held_chance - chance_given') }} != 0) as n_held,
        avg(forecast) as mean_probability,
        avg(truth) as observed_share
    from forecasts
    group by arm, model_id
)

select
    arm,
    model_id,
    n_questions,
    mean_brier as brier,
    log_score,
    round(mean_brier - recalibrated_brier, 14) as miscalibration,
    round(uncertainty - recalibrated_brier, 14) as discrimination,
    uncertainty,
    n_held,
    mean_probability,
    observed_share,
    models.model_name
from scores
inner join {{ ref('stg_registry__models') }} as models using (model_id)
