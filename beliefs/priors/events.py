"""The pooled probability of each yes/no question."""

from beliefs.marts import Connection


def read_probabilities(connection: Connection) -> dict[str, float]:
    """Average the runs that `Panel.select` chose, in which a model's runs share its weight."""
    query = """
        select quantity_id, weighted_avg(probability, weight)
        from selected_events where probability is not null
        group by quantity_id having sum(weight) > 0
    """
    return dict(connection.sql(query).fetchall())
