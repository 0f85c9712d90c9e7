{{ contrast_of_arm('armington-clarify') }}
