{# More facts that both methods of pooling have, in the form of those in facts.sql. #}
{% macro facts_of_quantities(compared, within='') -%}
    select
        {{ within }}
        quantity_id as subject_id,
        quantity_name as subject_name,
        [
            {{ fact('lowest_center', 'lowest_center') }},
            {{ fact('highest_center', 'highest_center') }},
            {{ fact('lowest_center_model', text='lowest_model_name') }},
            {{ fact('highest_center_model', text='highest_model_name') }},
            {{ fact('n_negative_centers', 'n_negative_centers') }},
            {{ fact('n_in_range', 'if(review_lower is null, null, n_models_in_range)') }},
            {{ fact('spread_to_width', 'spread_to_width') }}
        ] as facts
    from {{ compared }}
    union all by name
    select
        {{ within }}
        [{{ fact(
            'in_range_share', 'sum(n_models_in_range) / sum(n_models)',
            verdict="if(sum(n_models_in_range) / sum(n_models) > 0.5, 'most', 'at most half')"
        ) }}] as facts
    from {{ compared }}
    where review_lower is not null
    group by all
    union all by name
    select
        {{ within }}
        format(
            'among the {} {}quantities', count(*),
            case
                when not bool_and(quantity_id in {{ quantities_of_sets('is_headline') }})
                    then 'headline and subpanel '
                when bool_and(quantity_id in {{ quantities_of_sets("set_id = 'all'") }}) then ''
                else 'headline '
            end
        ) as subject_name,
        [
            {{ holder_fact('most_disputed', 'spread_to_width', 'desc', 'quantity_name') }},
            {{ holder_fact('least_disputed', 'spread_to_width', 'asc', 'quantity_name') }}
        ] as facts
    from {{ compared }}
    where
        n_models > 1 and spread_to_width is not null
        and quantity_id in {{ quantities_of_sets('is_headline or is_subpanel') }}
    group by {{ within }} ()
    having count(*) > 1
{%- endmacro %}

{# There are too many cells to name them all, so only those that a claim or a finding cites. #}
{% macro facts_of_cells(cells, within='') -%}
    select
        {{ within }}
        model_id || ':' || quantity_id as subject_id,
        model_id || ' on ' || quantity_id as subject_name,
        [{{ fact('center', 'center') }}, {{ fact('n_negative_runs', 'n_negative_runs') }}] as facts
    from {{ cells }}
    where subject_id in ({{ cited_subjects() }})
{%- endmacro %}

{# What the facts that claims.csv and findings.csv cite are about: their names after the kind. #}
{% macro cited_subjects() -%}
    select regexp_extract(fact_id, ':(.*)', 1) from {{ ref('claims') }}
    union all
    select trim(unnest(regexp_extract_all(sentence, '[{][^:}]*:([^}]*)', 1))) from {{ ref('findings') }}
{%- endmacro %}
