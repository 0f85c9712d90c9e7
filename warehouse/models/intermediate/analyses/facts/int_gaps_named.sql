with figures as (
    select
        *,
        unnest(['gap', 'variety_gap', 'distance', 'chance_distance']) as fact_kind,
        unnest([gap, variety_gap, distance, chance_distance]) as estimate,
        unnest([gap_low, variety_gap_low]) as low,
        unnest([gap_high, variety_gap_high]) as high,
        unnest([p_holm, variety_p_holm]) as adjusted_p,
        unnest([p_value, variety_p_value]) as unadjusted_p
    from {{ ref('survey_gaps') }}
),

gaps as (
    select
        fact_kind,
        arm,
        concat_ws(':', model_id, benchmark_id, quantity_id) as subject_id,
        concat_ws(
            ' ', model_id, 'and', benchmark_id, 'on', quantity_id,
            if(fact_kind = 'gap', 'in the share of ' || option, null),
            '(' || coalesce(unit_name, unit) || ')'
        ) as subject_name,
        estimate,
        low,
        high,
        adjusted_p as p_holm,
        unadjusted_p as p_value,
        unit,
        arms.base_arm != {{ main_arm() }} as is_detail
    from figures
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
)

{{ named_by_arm('gaps') }}
