-- Cooke's classical model takes a model's pooled quantiles as an expert's answer.
with answered as (
    select
        sets.set_id,
        sets.is_headline,
        scored.* exclude (knots)
        rename (levels as question_levels, quantiles as question_quantiles),
        count(*) over (partition by sets.set_id, scored.model_id) as n_questions
    from {{ ref('int_forecasts_scored') }} as scored
    inner join {{ ref('int_sets_listed') }} as sets using (quantity_id)
    where
        scored.is_last_round and scored.run_index is null
        and not scored.is_point and scored.model_id not in {{ benchmarks() }}
),

-- Everyone is judged on as few questions as anyone answered, so a dropout would make all look
-- calibrated. Its answers are left out.
marked as (
    select
        *,
        2 * n_questions < max(n_questions) over (partition by set_id) as is_left_out
    from answered
),

shared as (
    select
        set_id,
        {{ shared_levels('question_levels') }} as levels
    from marked
    where not is_left_out
    group by set_id
),

-- An expert's tails end a tenth beyond the range of all answers and the truth.
answers as (
    select
        *,
        if(is_left_out, null, {{ at_levels('question_quantiles', 'question_levels', 'levels') }})
            as quantiles,
        least(min(quantiles[1]) over question, truth) as lowest,
        greatest(max(quantiles[-1]) over question, truth) as highest,
        coalesce(nullif({{ without_noise('highest - lowest') }}, 0), yardstick) / 10 as overshoot
    from marked
    inner join shared using (set_id)
    where len(levels) > 0
    window question as (partition by set_id, quantity_id)
)

select
    set_id,
    is_headline,
    model_id,
    quantity_id,
    is_left_out,
    levels,
    if(is_left_out, null, [lowest - overshoot] || quantiles || [highest + overshoot]) as knots,
    {{ cooke_bin('quantiles') }} as truth_bin,
    if(is_left_out, null, {{ cooke_information('knots') }}) as information
from answers
