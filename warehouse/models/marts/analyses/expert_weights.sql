with listed as (
    select
        set_id,
        is_headline,
        model_id,
        is_left_out,
        levels,
        count(*) as n_questions,
        -- Scores compare only at one sample size, so all are tested at the smallest.
        min(if(is_left_out, null, count(*))) over (partition by set_id) as n_effective,
        list(coalesce(truth_bin, 0)) as bins,
        avg(information) as information_score
    from {{ ref('int_experts_assessed') }}
    group by set_id, is_headline, model_id, is_left_out, levels
)

select
    set_id,
    is_headline,
    model_id,
    n_questions,
    if(is_left_out, null, {{ cooke_calibration('bins', 'n_effective') }}) as calibration_score,
    information_score,
    calibration_score * information_score as combined_score,
    (not is_left_out)::integer / count(calibration_score) over panel as equal_weight,
    coalesce(combined_score, 0) / nullif(sum(combined_score) over panel, 0) as global_weight,
    is_left_out,
    n_effective,
    {{ as_fractions('levels') }} as levels
from listed
window panel as (partition by set_id)
