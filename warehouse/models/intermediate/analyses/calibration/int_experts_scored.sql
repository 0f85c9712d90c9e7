with listed as (
    select
        set_id,
        is_headline,
        model_id,
        count(*) as n_questions,
        -- Scores compare only at one sample size, so all are tested at the smallest.
        min(count(*)) over (partition by set_id) as n_effective,
        list(truth_bin) as bins,
        avg(information) as information_score
    from {{ ref('int_experts_assessed') }}
    group by set_id, is_headline, model_id
)

select
    * exclude (bins),
    {{ cooke_calibration('bins', 'n_effective') }} as calibration_score,
    calibration_score * information_score as combined_score
from listed
