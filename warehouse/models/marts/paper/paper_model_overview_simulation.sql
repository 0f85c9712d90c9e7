{{ overview_of_set('simulation') }}
