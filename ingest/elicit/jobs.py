"""One request's worth of work, and the conversation that it goes on with."""

import json
from dataclasses import dataclass

from ingest.elicit.plan import PlannedCell
from ingest.storage.loader import text_hash
from udfs.reasoning import after_reasoning

MOST_DRAWS = 3  # paid attempts at one turn of one slot, in one command


@dataclass(slots=True)
class Job:
    """Slots of one cell that can go in one request. A conversation is for one slot alone."""

    cell: PlannedCell
    slots: list[int]
    replies: tuple[str, ...] = ()  # to the turns so far, as they are stored
    n_draws: int = 0

    @property
    def n_later_turns(self) -> int:
        return len(self.cell.turns) - len(self.replies) - 1

    @property
    def is_last_turn(self) -> bool:
        return self.n_later_turns == 0

    @property
    def n_stored_replies(self) -> int:
        """Count the slot's unusable replies from earlier commands."""
        return self.cell.n_replies.get(self.slots[0], 0)

    @property
    def conversation(self) -> tuple[str, ...]:
        """The turns up to the one that is due, with the model's replies between them."""
        first, *later = self.cell.turns
        texts = [first]
        for reply, turn in zip(self.replies, later, strict=False):
            texts += [as_sent_back(reply), turn]
        return tuple(texts)

    @property
    def conversation_hash(self) -> str:
        """Identify this turn, so that its stored reply serves only where all before it is alike.

        A conversation in which the slot kept failing may itself be the cause, and is left behind.
        """
        cell, n_restarts = self.cell, self.n_stored_replies // MOST_DRAWS
        asked = [vars(cell.protocol), cell.system_message, self.conversation, n_restarts]
        return text_hash(json.dumps(asked))


def as_sent_back(reply: str) -> str:
    """Leave out a reply's reasoning, as providers do with the reasoning that they keep apart."""
    said = after_reasoning(reply) or ""
    return said.strip().encode(errors="replace").decode()
