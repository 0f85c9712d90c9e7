{{ overview_of_set('labor-tax') }}
