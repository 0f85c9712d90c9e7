with means as materialized (
    select
        arm,
        model_id,
        quantity_id,
        option,
        trait,
        trait_value,
        value_order,
        is_benchmark,
        -- Picks of one option are counted, and have Wilson's interval.
        is_picked and kind != 'ordered' as is_count,
        count(*) as n_personas,
        avg(y) as mean,
        if(n_personas < {{ fewest_personas() }}, null, n_personas) as n,
        {{ t_margin('stddev_samp(y) / sqrt(n)', 'n - 1') }} as margin
    from {{ ref('int_personas_answered') }}
    inner join {{ ref('int_traits_cut') }} using (persona_id)
    where option = '' or kind = 'choice'
    group by
        arm, model_id, quantity_id, option, trait, trait_value, value_order, is_benchmark, is_count
)

select
    arm,
    model_id,
    quantity_id,
    nullif(option, '') as option,
    trait,
    trait_value,
    n_personas,
    mean,
    {% for end, sign in {'low': '-', 'high': '+'}.items() %}
        case
            when n is null then null
            when is_count then {{ wilson_end('mean', 'n', sign) }}
            when quantities.kind = 'number' then mean {{ sign }} margin
            else least(greatest(mean {{ sign }} margin, 0), 1)
        end as mean_{{ end }},
    {% endfor %}
    means.is_benchmark,
    quantities.kind,
    {{ unit_of_answers() }},
    value_order,
    quantities.quantity_order,
    models.model_order
from means
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
