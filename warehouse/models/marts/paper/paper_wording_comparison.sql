-- The original wording came first, so here the change runs from the arm to its baseline.
select
    contrasts.model_id,
    contrasts.model_name,
    contrasts.quantity_id,
    contrasts.quantity_name,
    quantities.quantity_order,
    contrasts.center as original_center,
    contrasts.baseline_center as revised_center,
    contrasts.width_90 as original_width_90,
    contrasts.baseline_width_90 as revised_width_90,
    -contrasts.center_change as revision_change,
    contrasts.arm
from ({{ contrast_of_arm('original-wording') }}) as contrasts
inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
where quantities.has_sign_clarifier
