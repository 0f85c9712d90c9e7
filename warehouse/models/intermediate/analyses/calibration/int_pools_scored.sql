-- Each way of weighting the experts, scored as if it were an expert itself. The optimised ones try
-- each expert's calibration as the cutoff (in a large panel, 100 of them) and keep the best.
with experts as (
    select
        * exclude (levels),
        ntile(100) over (partition by set_id order by calibration_score) as tile
    from {{ ref('int_experts_scored') }}
    where not is_left_out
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

questions as (
    select
        set_id,
        n_effective,
        quantity_id,
        truth,
        yardstick,
        levels,
        list(knots order by model_id) as knots,
        list(struct_pack(calibration_score, combined_score, information) order by model_id) as panel
    from {{ ref('int_experts_assessed') }}
    inner join experts using (set_id, model_id)
    group by set_id, n_effective, quantity_id, truth, yardstick, levels
),

weighted as (
    select
        *,
        list_transform(panel, lambda expert: case
            when expert['calibration_score'] < cutoff then 0
            when weighting = 'equal' then 1
            when weighting = 'item_optimized'
                then expert['calibration_score'] * expert['information']
            else expert['combined_score']
        end) as weights
    from questions
    inner join candidates using (set_id)
),

frames as (
    select
        quantity_id,
        frame
    from {{ ref('int_quantities_scaled') }}
),

pooled as materialized (
    select
        * exclude (knots, panel, weights),
        pool_quantiles_by_weight(
            knots, list_transform(knots, lambda k: levels), weights, {{ as_fractions('levels') }}
        ) as quantiles,
        knots[1][1] as lowest,
        knots[1][-1] as highest
    from weighted
    where list_max(weights) > 0
),

listed as (
    select
        set_id,
        weighting,
        cutoff,
        n_effective,
        levels,
        list(
            {
                'quantity_id': quantity_id,
                'quantiles': list_transform(quantiles, lambda t: {{ from_working('t') }})
            }
            order by quantity_id
        ) as answers,
        list({{ cooke_bin('quantiles') }}) as bins,
        avg({{ cooke_information('([lowest] || quantiles || [highest])') }}) as information_score
    from pooled
    inner join frames using (quantity_id)
    group by set_id, weighting, cutoff, n_effective, levels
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
    partition by set_id, weighting order by {{ significant('combined_score') }} desc, cutoff asc
) = 1
