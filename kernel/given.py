"""What a decision is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from knowledge_work.kernel.case import Case, evolve
from knowledge_work.kernel.log import Entry, seal
from knowledge_work.kernel.ports import Document, Receipt, Texts
from knowledge_work.kernel.quotes.views import View
from knowledge_work.kernel.records import Event, Finding, Origin
from knowledge_work.kernel.refusal import Json


@frozen(kw_only=True)
class Given:
    """The world as one call sees it.

    `is_intact` checks a stored text against its digest.
    `receipts` lists the session's, oldest first, and `unwrap` takes a tool's wrapping off one. `reading`
    is what the host read for this capture. `views` and `rules` are the plugins' additions; `rules` takes
    the case and the report's summary. `relabel` lets a case file correct a source's labels.
    """

    now: str
    actor: str
    texts: Texts
    is_intact: Callable[[str], bool] = lambda digest: True
    origins: Collection[Origin] = ()
    new_case_id: str = ""
    receipts: Callable[[], Sequence[Receipt]] = tuple
    unwrap: Callable[[Receipt], Document] = lambda receipt: Document(receipt.text)
    reading: tuple[Receipt, Document] | None = None
    views: Callable[[str], Iterable[View]] = lambda text: ()
    rules: Callable[[Case, str], Iterable[Finding]] = lambda case, summary: ()
    relabel: bool = False


@frozen
class Outcome:
    """The case after a call. There is no event when the call changed nothing."""

    case: Case
    result: Json = field(factory=dict)
    event: Event | None = None
    entry: Entry | None = None
    texts: Mapping[str, str] = field(factory=dict)

    def answering(self, **result: Any) -> "Outcome":
        return Outcome(self.case, self.result | result, self.event, self.entry, self.texts)


def record(case: Case, given: Given, action: str, texts: Mapping[str, str] = {}, **facts: Any) -> Outcome:
    """Add one event to the case. `texts` are those that the event names by digest."""
    event = Event(case.revision + 1, action, given.actor, given.now, case.head, **facts)
    entry = seal(event)
    return Outcome(evolve(case, [(event, entry.hash)]), {}, event, entry, texts)
