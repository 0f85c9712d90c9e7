-- Cooke's classical model takes a model's pooled quantiles as an expert's answer. Its tails end a
-- tenth beyond the range of all answers and the truth, and not at the support bounds.
with answers as (
    select
        model_id,
        quantity_id,
        true_value,
        quantiles,
        least(min(quantiles[1]) over question, true_value) as lowest,
        greatest(max(quantiles[5]) over question, true_value) as highest,
        coalesce(nullif(highest - lowest, 0), greatest(abs(highest), 1)) / 10 as overshoot
    from {{ ref('int_forecasts_scored') }}
    where arm = {{ lead_arm() }} and run_index is null
    window question as (partition by quantity_id)
)

select
    sets.set_id,
    sets.is_headline,
    answers.model_id,
    answers.quantity_id,
    answers.true_value,
    [lowest - overshoot] || quantiles || [highest + overshoot] as knots,
    {{ cooke_bin('quantiles', 'true_value') }} as truth_bin,
    {{ cooke_information('knots') }} as information
from answers
inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
