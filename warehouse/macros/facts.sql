{# One named figure. Its verdict is the conclusion that a reader would draw from it, if any. #}
{% macro fact(kind, value='null', text='null', verdict='null', p_value='null') -%}
    {
        'fact_kind': {{ literal(kind) }},
        'value': ({{ value }})::double,
        'text_value': ({{ text }})::varchar,
        'verdict': ({{ verdict }})::varchar,
        'p_value': ({{ p_value }})::double
    }
{%- endmacro %}

{# The model, or other holder, that comes first by a measure, which is the fact's value. #}
{% macro holder_fact(kind, measure, direction, holder='model_name') -%}
    {%- set first = 'order by ' ~ denoised(measure) ~ ' ' ~ direction ~ ', ' ~ holder -%}
    {%- set name = 'first(' ~ holder ~ ' ' ~ first ~ ') filter (where ' ~ measure ~ ' is not null)' -%}
    {{ fact(kind, 'first(' ~ measure ~ ' ' ~ first ~ ')', name, name) }}
{%- endmacro %}

{# The facts that both methods of pooling have. Each macro gives rows with a list of `facts` about
   a subject. `within` is as in ranking.sql. #}
{% macro facts_of_slots(slots, arm, within='') -%}
    select
        {{ within }}
        [
            {{ fact('n_runs_in_main_arm', 'count_if(is_usable)') }},
            {{ fact('n_models', 'nullif(count(distinct model_id) filter (where not is_benchmark), 0)') }},
            {{ fact('n_quantities', 'nullif(count(distinct quantity_id), 0)') }},
            {{ fact('n_organizations', 'count(distinct organization) filter (where not is_benchmark)') }},
            {{ fact('n_broken_replies', "count_if(parse_status in ('salvaged', 'unusable'))") }}
        ] as facts
    from {{ slots }} as slots
    inner join {{ ref('int_attempts_parsed') }} using (attempt_id, arm, model_id, quantity_id)
    inner join {{ ref('int_models_listed') }} using (model_id)
    where arm = {{ arm }}
    group by all
    union all by name
    select
        {{ within }}
        arm as subject_id,
        arm as subject_name,
        [{{ fact('n_unusable_runs', 'count_if(not is_usable)') }}] as facts
    from {{ slots }} as slots
    group by all
{%- endmacro %}

{% macro facts_of_sets(sets, within='') -%}
    select
        {{ within }}
        set_id as subject_id,
        if(set_id = 'all', null, 'among the ' || set_name || ' quantities') as subject_name,
        [
            {{ holder_fact('highest_model', 'mean_magnitude_rank', 'asc') }},
            {{ holder_fact('lowest_model', 'mean_magnitude_rank', 'desc') }},
            {{ holder_fact('tightest_model', 'mean_width_rank', 'asc') }},
            {{ holder_fact('widest_model', 'mean_width_rank', 'desc') }}
        ] as facts
    from {{ sets }}
    inner join {{ ref('stg_registry__models') }} using (model_id)
    where is_headline or is_subpanel
    group by {{ within }} set_id, set_name
    union all by name
    select
        {{ within }}
        [
            {{ fact('largest_between_share', 'max(max_between_share)') }},
            {{ fact(
                'largest_median_between_share', 'max(median_between_share)',
                verdict="if(max(median_between_share) < 0.05, 'under 5%', '5% or more')"
            ) }}
        ] as facts
    from {{ sets }}
    where is_headline
    group by all
{%- endmacro %}

{# One row for each fact in such lists, with its id and its name. `kinds` have a `kind_order`. #}
{% macro facts_named(lists, kinds) -%}
    select
        facts.*,
        kinds.* exclude (fact_kind, label),
        concat_ws(':', fact_kind, facts.subject_id) as fact_id,
        concat_ws(' ', kinds.label, facts.subject_name) as fact_name
    from (select * exclude (facts), unnest(facts, recursive := true) from {{ lists }}) as facts
    inner join {{ kinds }} as kinds using (fact_kind)
    where facts.value is not null or facts.text_value is not null
{%- endmacro %}

{# Ends the names of estimates in their arm and round. A name without an arm is of the main one, and
   one without a round is of the latest in which there is such an estimate. #}
{% macro named_by_arm(estimates) -%}
    {%- set arm = 'nullif(arms.base_arm, ' ~ main_arm() ~ ')' -%}
    select
        own.* exclude (arm) replace (
            concat_ws(':', subject_id, {{ arm }}, if(names_round, 'round=' || arms.round, null))
                as subject_id,
            concat_ws(', ', subject_name, 'arm ' || {{ arm }}, 'round ' || arms.round) as subject_name,
            is_detail or names_round as is_detail
        )
    from {{ estimates }} as own
    inner join {{ ref('int_arms_listed') }} as arms using (arm)
    cross join (values (false), (true)) as forms (names_round)
    qualify if(
        names_round,
        arms.round is not null,
        rank() over (partition by fact_kind, own.subject_id, arms.base_arm order by arms.round_order desc) = 1
    )
{%- endmacro %}
