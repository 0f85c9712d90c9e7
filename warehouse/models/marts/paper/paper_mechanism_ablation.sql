{{ contrast_of_arm('mechanism') }}
