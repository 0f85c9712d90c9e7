{{ overview_of_set('macro-trade') }}
