with cut as (
    select
        experts.*,
        if(experts.calibration_score >= pools.cutoff, experts.combined_score, 0) as kept_score
    from {{ ref('int_experts_scored') }} as experts
    left join {{ ref('int_pools_scored') }} as pools
        on experts.set_id = pools.set_id and pools.weighting = 'optimized'
)

select
    set_id,
    is_headline,
    model_id,
    n_questions,
    calibration_score,
    information_score,
    combined_score,
    (not is_left_out)::integer / count(calibration_score) over panel as equal_weight,
    coalesce(combined_score, 0) / nullif(sum(combined_score) over panel, 0) as global_weight,
    kept_score / nullif(sum(kept_score) over panel, 0) as optimized_weight,
    is_left_out,
    n_effective,
    {{ as_fractions('levels') }} as levels
from cut
window panel as (partition by set_id)
