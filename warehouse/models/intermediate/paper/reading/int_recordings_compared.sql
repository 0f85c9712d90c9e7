{% set fields = {
    'parsed_ok': 'boolean', 'point_estimate': 'double',
    'quantiles': {
        'p05': 'double', 'p25': 'double', 'p50': 'double', 'p75': 'double', 'p95': 'double'
    }
} %}

with unpacked as (
    select
        {{ line_id() }} as attempt_id,
        {{ unpack_json('record', fields) }} as fields
    from {{ source('raw', 'responses') }}
    semi join {{ source('raw', 'active_imports') }} using (import_id)
),

recordings as (
    select
        attempt_id,
        fields.parsed_ok as is_recorded_as_parsed,
        -- NaN and the infinities fail this comparison, and are no numbers to us.
        if(abs(fields.point_estimate) <= 1e30, fields.point_estimate, null) as recorded_point,
        list_filter(
            [
                fields.quantiles.p05, fields.quantiles.p25, fields.quantiles.p50,
                fields.quantiles.p75, fields.quantiles.p95
            ],
            lambda quantile: abs(quantile) <= 1e30
        ) as recorded_quantiles
    from unpacked
)

-- Putting the quantiles in order, or taking the stated point for the median, is no misreading.
select
    recordings.*,
    case
        when not is_recorded_as_parsed then is_answered and written_quantiles is not null
        when written_quantiles is null then true
        else
            recorded_quantiles
            not in (written_quantiles, {{ running_maximum('written_quantiles') }})
            or recorded_point is null
            or not list_contains([stated_point, written_quantiles[3]], recorded_point)
    end as is_misrecorded
from recordings
inner join {{ ref('int_attempts_parsed') }} using (attempt_id)
where is_recorded_as_parsed is not null
