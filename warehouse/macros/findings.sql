{# A further number of a finding. `stem` names a column that has its interval in _low and _high. #}
{% macro detail(role, name='null', unit='unit', stem=none, value='null', outcome='null', is_clear='null') -%}
    {
        'role': ({{ role }})::varchar,
        'name': ({{ name }})::varchar,
        'outcome': ({{ outcome }})::varchar,
        'unit': ({{ unit }})::varchar,
        'estimate': ({{ stem or value }})::double,
        'estimate_low': ({{ stem ~ '_low' if stem else 'null' }})::double,
        'estimate_high': ({{ stem ~ '_high' if stem else 'null' }})::double,
        'is_clear': ({{ is_clear }})::boolean
    }
{%- endmacro %}

{# A finding's own number, with its interval. #}
{% macro as_estimate(stem) -%}
    {{ stem }} as estimate, {{ stem }}_low as estimate_low, {{ stem }}_high as estimate_high
{%- endmacro %}

{# Sorts by a p-value, in which noise breaks no tie. #}
{% macro by_evidence(p_value) -%}
    round(ln({{ p_value }} + 1e-300), 6)
{%- endmacro %}

{# The findings that qualify an average effect: that it depends on the model, or on another factor.
   Reads `effects`. `clearest` sorts rows by their evidence. #}
{% macro qualifying_findings(clearest) -%}
    with interacting as (
        select
            *,
            row_number() over (order by {{ clearest }}, other_factor, other_level_order) as place
        from {{ ref('interactions') }}
        where is_clear
    ),

    -- The model that stands out most clearly, beside the one that is furthest from it.
    disagreeing as (
        select
            mine.* replace (found.p_holm as p_holm, true as is_clear, found.n_models as n_models),
            'models_differ' as finding_kind,
            found.place,
            [
                {% for side in ['mine', 'other'] %}
                    {{ detail(
                        "'model'", side ~ '.model_id', 'mine.unit', side ~ '.effect',
                        outcome='mine.outcome', is_clear=side ~ '.is_clear'
                    ) }},
                {% endfor %}
            ] as details
        from interacting as found
        inner join effects as mine using (factor, level, outcome)
        inner join effects as other using (factor, level, outcome)
        where
            found.other_factor = 'model' and mine.model_id = found.other_level
            and other.model_id != mine.model_id
        qualify row_number() over (
            partition by factor, level, outcome
            order by found.place asc, abs(other.effect - mine.effect) desc, other.model_order asc
        ) = 1
    )

    select * from disagreeing
    union all by name
    select
        *,
        'interaction' as finding_kind
    from interacting
    where other_factor != 'model'
{%- endmacro %}

{# The most overconfident of `members`, or else the nearest. It takes ten questions, as the interval
   of skill does, since one miss would otherwise convict. #}
{% macro most_overconfident() -%}
    with tested as materialized (
        select
            members.*,
            {{ share_p_value('members.coverage', 'n_effective', 'members.stated_coverage') }} as p_value
        from members
        inner join {{ ref('int_respondents_described') }} using (arm, model_id)
        where members.coverage_high is not null and n_effective is not null and members.n_questions >= 10
    )

    select
        * exclude (p_value),
        coverage_high < stated_coverage and {{ is_clear('p_holm') }} as is_overconfident,
        count(*) over judged as n_judged,
        count(*) filter (where is_overconfident) over judged as n_overconfident,
        list({{ detail("'overconfident'", 'respondent_name', "'share'", 'coverage') }})
        filter (where is_overconfident) over judged as details
    from ({{ with_holm('tested', 'kind') }})
    window judged as (
        order by not is_overconfident, {{ denoised('coverage - stated_coverage') }}, model_id
        rows between unbounded preceding and unbounded following
    )
    qualify row_number() over judged = 1
{%- endmacro %}
