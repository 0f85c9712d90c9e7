{# One row for each quantity, with the `frame` that scales.sql works in, from its runs' `quantiles`.
   `lowest` and `highest` are what a value on a bound is worked with. #}
{% macro frames_of(answers) -%}
    -- A logarithm cannot reach its lower bound, nor a logit either bound. A count reaches both.
    with bounded as (
        select
            quantity_id,
            scale,
            {{ low_bound() }} as low_bound,
            upper_support as high_bound,
            scale = 'count' as reaches_lower,
            scale in ('count', 'log') as reaches_upper
        from {{ ref('stg_registry__quantities') }}
        where kind = 'number'
    ),

    located as (
        select
            bounded.*,
            x,
            (reaches_lower or coalesce(x > low_bound, true))
            and (reaches_upper or coalesce(x < high_bound, true)) as is_inside
        from {{ answers }} as answers
        cross join unnest(answers.quantiles) as stated (x)
        inner join bounded using (quantity_id)
    ),

    extremes as (
        select
            quantity_id,
            min(x) filter (where is_inside) as least_inside,
            max(x) filter (where is_inside) as most_inside,
            bool_or(x = low_bound) as is_on_lower,
            bool_or(x = high_bound) as is_on_upper
        from located
        group by quantity_id
    )

    select
        *,
        least_inside is not null as has_interior,
        if(reaches_lower, low_bound, {{ halfway('low_bound', 'least_inside') }}) as lowest,
        if(reaches_upper, high_bound, {{ halfway('high_bound', 'most_inside') }}) as highest,
        if(has_interior, scale, 'linear') as working_scale,
        working_scale != 'linear' as is_mapped,
        { 'scale': working_scale, 'lower': low_bound, 'upper': high_bound } as mapping,
        is_mapped and (reaches_lower or is_on_lower) as has_lower_floor,
        is_mapped and (reaches_upper or is_on_upper) as has_upper_floor,
        {
            'scale': working_scale,
            'lower': if(is_mapped, low_bound, null),
            'upper': if(is_mapped, high_bound, null),
            'lower_floor': if(has_lower_floor, {{ to_working('lowest', 'mapping') }}, null),
            'upper_floor': if(has_upper_floor, {{ to_working('highest', 'mapping') }}, null)
        } as frame
    from bounded
    left join extremes using (quantity_id)
{%- endmacro %}
