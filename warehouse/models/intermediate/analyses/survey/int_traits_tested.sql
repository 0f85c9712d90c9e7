{% set question = 'arm, model_id, benchmark_id, quantity_id, option, trait' %}

with answers as (
    select *
    from {{ ref('int_samples_paired') }}
    inner join {{ ref('int_traits_cut') }} using (persona_id)
    where option = '' or kind = 'choice'
),

groups as (
    select *
    from (
        {{ two_samples('answers', question ~ ', trait_value, value_order', variance_of_picks()) }}
    ) as compared
    where n_fewer > 0
),

-- Each value is set against the trait's first. They share no persona.
estimates as (
    select
        {{ question }},
        valued.trait_value,
        valued.value_order,
        reference.trait_value as reference_value,
        valued.n_personas + reference.n_personas as n_personas,
        valued.n_references + reference.n_references as n_people,
        least(valued.n_fewer, reference.n_fewer) as n_fewer,
        valued.mean_y - reference.mean_y as difference,
        valued.mean_reference - reference.mean_reference as benchmark_difference,
        valued.estimate - reference.estimate as exact_estimate,
        if(abs(exact_estimate) < valued.rounding, 0, exact_estimate) as estimate,
        {{ variance_of_difference(
            'valued.variance', 'valued.n_fewer', 'reference.variance', 'reference.n_fewer',
            'if(valued.n_fewer < reference.n_fewer, valued.n_values, reference.n_values)'
        ) }} as variance,
        (valued.variance + reference.variance) ** 2 / nullif(
            coalesce(valued.variance ** 2 / valued.degrees_of_freedom, 0)
            + coalesce(reference.variance ** 2 / reference.degrees_of_freedom, 0),
            0
        ) as degrees_of_freedom
    from groups as valued
    inner join groups as reference using ({{ question }})
    where valued.value_order > 1 and reference.value_order = 1
),

tested as materialized (
    {{ with_test_over_personas('estimates') }}
)

select
    *,
    {{ test_id('trait', question ~ ', trait_value') }} as test_id
from tested
