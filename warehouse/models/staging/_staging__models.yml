sources:
  - name: raw
    description: What was imported or elicited, as it came. These tables only grow.
    tables:
      - name: active_imports
        description: One row per import that has not been retracted.
      - name: responses
        description: One row per attempt that may fill a slot, with its JSON text.
      - name: failed_attempts
        description: One row per attempt that may not, or per count of such attempts in a cell.
      - name: requests
        description: One row per API request, with its JSON text.
      - name: rejected_lines
        description: One row per line that could not be read, with its bytes and the reason.
      - name: descriptions
        description: One row per import, quantity and field, with its text when the answers came.
      - name: attributes
        description: One row per true value, date of resolution or group that an import gave or withdrew.
      - name: tax_units
        description: One row per line of a file of microdata.

models:
  - name: stg_raw__attempts
    description: One row per response or failed attempt, with its reply.
  - name: stg_raw__descriptions
    description: One row per import, quantity, field and (for context) arm, with its text then and now.
  - name: stg_raw__requests
    description: One row per API request, with its tokens and cost.
  - name: stg_registry__models
    description: One row per registered model that is not excluded.
  - name: stg_registry__quantities
    description: One row per registered quantity that is not excluded.
  - name: stg_registry__arms
    description: One row per arm that the study's files make or its rows are in, unless excluded.
