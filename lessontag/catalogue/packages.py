"""A package's own status and labels, which follow its members'."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_low
from typing import Any

from sqlalchemy import Connection, exists, func, select, update

from lessontag.ages import OLDEST, AgeRange, parse_range
from lessontag.catalogue.labels import load_rows, retagged, search_columns, store_rows
from lessontag.catalogue.tables import jobs, labels, resources, texts
from lessontag.tagging.labels import SURE, AgeLabel, Labels, Status, SubjectLabel

# A label is applied when this share of the members agree with it, and some are sure of it.
_AGREEING, _SURE = 0.7, 0.25


def settle(connection: Connection, ids: Iterable[int | None]) -> None:
    """Bring up to date those of these packages that have no member still waiting, and the packages above them."""
    waiting = set(filter(None, ids))
    while waiting:
        waiting.remove(key := max(waiting))  # a member is younger than its package
        # With no text, a new version of it is waiting or could not be read.
        query = select(*resources.c["parent_id", "guarded", "status"], texts.c.notice).join_from(resources, texts)
        package = connection.execute(query.where(resources.c.id == key, resources.c.kind == "package")).first()
        if package and package.status != "queued" and not _is_busy(connection, key):
            _settle(connection, key, package)
            waiting.update(filter(None, [package.parent_id]))


def _is_busy(connection: Connection, key: int) -> bool:
    has_job = exists().where(jobs.c.resource_id == resources.c.id)
    busy = select(resources.c.id).where(resources.c.parent_id == key, has_job | (resources.c.status == "working"))
    return connection.scalar(busy.limit(1)) is not None


def _settle(connection: Connection, key: int, package: Any) -> None:
    query = select(*resources.c["status", "language", "guarded", "error"]).filter_by(parent_id=key).order_by("position")
    members = connection.execute(query).all()
    errors = [member.error for member in members if member.status == "failed"]
    is_failed = bool(members) and len(errors) == len(members)
    unread = f"{len(errors):,} of its {len(members):,} members could not be read." if errors and not is_failed else None
    values = {
        "status": "failed" if is_failed else "tagged",
        "error": f"Nothing in the package could be read. {errors[0]}" if is_failed else None,
        "notice": " ".join(filter(None, (package.notice, unread))) or None,
        # What could not be read may be a course backup.
        "guarded": package.guarded or bool(errors) or any(member.guarded for member in members),
        "updated_at": time.time(),
    }
    if members:
        languages = Counter(member.language for member in members if member.language)
        rows = retagged(load_rows(connection, [key])[key], _common_labels(connection, key), "members")
        store_rows(connection, {key: rows})
        values |= {"language": max(languages, key=languages.__getitem__, default=None), **search_columns(rows)}
    connection.execute(update(resources).filter_by(id=key).values(values))


def _common_labels(connection: Connection, key: int) -> Labels:
    query = (
        select(*labels.c["facet", "value", "status"], func.count().label("members"))
        .join_from(resources, labels)
        .where(resources.c.parent_id == key, labels.c.facet != "point", labels.c.status != "rejected")
        .group_by(*labels.c["facet", "value", "status"])
        .order_by(*labels.c["facet", "value", "status"])
    )
    rows = connection.execute(query).all()
    subjects, ages = ([row for row in rows if row.facet == facet] for facet in ("subject", "age"))
    subject = age = None
    if subjects:
        ((best, _),) = Counter(_votes(subjects)).most_common(1)
        subject = SubjectLabel(best, *_rating(subjects, [row for row in subjects if row.value == best]), ())
    if ages:
        ranges = list(map(parse_range, _votes(ages)))
        oldest = median_low(OLDEST + 1 if each.max is None else each.max for each in ranges)
        usual = AgeRange(median_low(each.min for each in ranges), None if oldest > OLDEST else oldest)
        age = AgeLabel.of(usual, *_rating(ages, [row for row in ages if usual.overlaps(parse_range(row.value))]), ())
    return Labels(None, subject, age)


def _votes(rows: Sequence[Any]) -> list[str]:
    return [row.value for row in rows for _ in range(_weight(row))]


def _weight(row: Any) -> int:
    return int(row.members * (3 if row.status in SURE else 1))


def _rating(rows: Sequence[Any], agreeing: Sequence[Any]) -> tuple[float, Status]:
    share = sum(map(_weight, agreeing)) / sum(map(_weight, rows))
    sure = sum(row.members for row in agreeing if row.status in SURE) / sum(row.members for row in rows)
    return (round(share, 2), "applied") if share >= _AGREEING and sure >= _SURE else (round(share / 2, 2), "suggested")
