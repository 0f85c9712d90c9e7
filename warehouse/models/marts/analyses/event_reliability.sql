-- Isotonic regression of the truth on the stated chance, which needs no bins (Dimitriadis, Gneiting
-- and Jordan, 2021). With few questions it would fit their luck.
with stated as (
    select
        arm,
        model_id,
        forecast as probability,
        count(*) as n_questions,
        avg(truth) as observed_share
    from {{ ref('int_events_scored') }}
    where run_index is null
    group by arm, model_id, forecast
    qualify sum(count(*)) over (partition by arm, model_id) >= 20
),

fitted as materialized (
    select
        arm,
        model_id,
        list(probability order by probability) as probabilities,
        list(n_questions order by probability) as counts,
        list(observed_share order by probability) as shares,
        isotonic_fit(shares, counts::double[]) as fits
    from stated
    group by arm, model_id
)

select
    arm,
    model_id,
    unnest(probabilities) as probability,
    unnest(counts) as n_questions,
    unnest(shares) as observed_share,
    unnest(fits) as recalibrated_probability
from fitted
