"""One request's worth of work, and the conversation that it goes on with."""

import json
from dataclasses import dataclass

from ingest.elicit.plan import PlannedCell
from ingest.storage.holdings import Slot
from ingest.storage.loader import text_hash
from udfs.reasoning import after_reasoning

MOST_DRAWS = 3  # paid attempts at one turn of one slot, in one command


@dataclass(slots=True)
class Job:
    """Slots of one cell that can go in one request. With turns or personas, that is one slot."""

    cell: PlannedCell
    slots: list[Slot]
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
    def system_message(self) -> str | None:
        return self.cell.texts_for(self.slots[0])[0] or None

    @property
    def conversation(self) -> tuple[str, ...]:
        """The turns up to the one that is due, with the model's replies between them."""
        _, first, *later = self.cell.texts_for(self.slots[0])
        texts = [first]
        for reply, turn in zip(self.replies, later, strict=False):
            texts += [as_sent_back(reply), turn]
        return tuple(texts)

    @property
    def conversation_hash(self) -> str:
        """Identify this turn, so that its stored reply serves only where all before it is alike.

        A conversation in which the slot kept failing may itself be the cause, and is left behind.
        """
        n_restarts = self.n_stored_replies // MOST_DRAWS
        asked = [vars(self.cell.protocol), self.system_message, self.conversation, n_restarts]
        return text_hash(json.dumps(asked))


def as_sent_back(reply: str) -> str:
    """Leave out a reply's reasoning, as providers do with the reasoning that they keep apart."""
    said = after_reasoning(reply) or ""
    return said.strip().encode(errors="replace").decode()
