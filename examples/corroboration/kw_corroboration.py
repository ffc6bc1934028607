"""A team's rule: each fact needs two independent sources, none older than a year."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from knowledge_work import Case, Finding, Source, hookimpl

SOURCES_NEEDED = 2
OLDEST = timedelta(days=365)


@hookimpl
def kw_review(case: Case, now: str) -> Iterator[Finding]:
    cutoff = (datetime.fromisoformat(now) - OLDEST).date().isoformat()
    for claim in case.live_claims:
        if claim.kind != "fact":
            continue
        quotes = [item for item in claim.evidence if item.relation == "supports" and not item.authored]
        sources = [case.sources[key] for key in dict.fromkeys(item.source_id for item in quotes)]
        # Pages of one site, copies of one text, and a model's words do not corroborate each other.
        outside = [source for source in sources if not source.voice]
        independent = min(
            len({_publisher(source) for source in outside}), len({source.digest for source in outside})
        )
        if independent < SOURCES_NEEDED:
            message = (
                f"It has {independent} of {SOURCES_NEEDED} independent sources. Quote another publisher."
            )
            yield Finding("uncorroborated", claim.id, message)
        for source in sources:
            published = re.match(r"\d{4}(-\d\d){0,2}", source.published_at)
            if not published:
                message = f"“{source.title}” has no publication date, so its age is not known."
                yield Finding("undated_source", claim.id, message, "warning")
            elif published[0] < cutoff[: len(published[0])]:
                message = (
                    f"“{source.title}” dates from {published[0]}, over a year ago. Quote a newer source."
                )
                yield Finding("old_source", claim.id, message)


def _publisher(source: Source) -> str:
    if source.address_kind == "url":
        return (urlsplit(source.address).hostname or "").removeprefix("www.")
    return source.address or source.id
