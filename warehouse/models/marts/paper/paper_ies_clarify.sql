{{ contrast_of_arm('ies-clarify') }}
