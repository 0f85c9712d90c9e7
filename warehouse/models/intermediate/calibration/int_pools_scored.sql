-- Each way of weighting the experts, scored as if it were an expert itself. The optimised ones try
-- each expert's calibration as the cutoff (in a large panel, 100 of them) and keep the best.
with experts as (
    select
        *,
        ntile(100) over (partition by set_id order by calibration_score) as tile
    from {{ ref('int_experts_scored') }}
),

cutoffs as (
    select distinct
        set_id,
        min(calibration_score) over (partition by set_id, tile) as cutoff
    from experts
),

candidates as (
    select
        set_id,
        cutoff,
        unnest(['optimized', 'item_optimized']) as weighting
    from cutoffs
    union all
    select distinct
        set_id,
        0 as cutoff,
        unnest(['equal', 'global']) as weighting
    from cutoffs
),

weighted as (
    select
        candidates.*,
        answers.* exclude (set_id),
        experts.n_effective,
        case candidates.weighting
            when 'equal' then 1
            when 'item_optimized' then experts.calibration_score * answers.information
            else experts.combined_score
        end as weight
    from candidates
    inner join experts using (set_id)
    inner join {{ ref('int_experts_assessed') }} as answers using (set_id, model_id)
    where experts.calibration_score >= candidates.cutoff and weight > 0
),

pooled as materialized (
    select
        set_id,
        weighting,
        cutoff,
        n_effective,
        quantity_id,
        true_value,
        mixture_quantiles_by_weight(
            list(knots order by model_id), list(weight order by model_id),
            [0.05, 0.25, 0.5, 0.75, 0.95]
        ) as quantiles,
        min(knots[1]) as lowest,
        max(knots[7]) as highest
    from weighted
    group by all
),

listed as (
    select
        set_id,
        weighting,
        cutoff,
        n_effective,
        list(struct_pack(quantity_id, quantiles) order by quantity_id) as answers,
        list({{ cooke_bin('quantiles', 'true_value') }}) as bins,
        avg({{ cooke_information('([lowest] || quantiles || [highest])') }}) as information_score
    from pooled
    group by set_id, weighting, cutoff, n_effective
),

scored as materialized (
    select
        * exclude (bins, n_effective),
        {{ cooke_calibration('bins', 'n_effective') }} as calibration_score
    from listed
)

select
    *,
    calibration_score * information_score as combined_score
from scored
qualify row_number() over (
    partition by set_id, weighting order by combined_score desc, cutoff asc
) = 1
