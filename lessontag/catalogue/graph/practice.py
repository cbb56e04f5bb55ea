"""Practice questions for a point."""

from sqlalchemy import case, func, or_, select

from lessontag.catalogue.access import Actor
from lessontag.catalogue.curricula import find_curriculum
from lessontag.catalogue.filters import Filters, conditions
from lessontag.catalogue.graph.openings import LONGEST_QUESTION, load_openings, without_copies
from lessontag.catalogue.graph.scope import SURE_POINT, Scope, countable, find_course
from lessontag.catalogue.graph.suggestions import Suggestion, load_suggestions
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import labels, resources, texts
from lessontag.curriculum.lookup import find_point

_MEASURED, _READ = 3000, 300


def practice(
    catalogue: Catalogue, actor: Actor, scope: Scope, point: str, age: str | None = None, limit: int = 10
) -> list[Suggestion]:
    """Questions before other resources, then confirmed before applied, then those that are most about the point."""
    with catalogue.database.reading() as connection:
        shelf = catalogue.shelf(connection)
        tree = find_curriculum(shelf, scope.curriculum)
        references = {f"{tree.name}:{member.id}" for member in tree.walk(find_point(tree, point))}
        wanted = [*countable(actor), *conditions(Filters(age=age), shelf), *([resources.c.age_sure] if age else [])]
        if course := find_course(connection, actor, scope):
            wanted.append(resources.c.course_id == course.id)
        confirmed = func.max(case((labels.c.status == "confirmed", 1), else_=0)).label("confirmed")
        holders = (
            select(resources.c.id, resources.c.kind, confirmed, func.max(labels.c.confidence).label("confidence"))
            .join_from(labels, resources)
            .where(labels.c.value.in_(references), *SURE_POINT, *wanted)
            .group_by(resources.c.id)
            .order_by(confirmed.desc(), resources.c.id.desc())
            .limit(_MEASURED)
            .subquery()
        )
        length = func.length(func.substr(texts.c.text, 1, LONGEST_QUESTION + 1))
        is_short = or_(holders.c.kind == "question", length <= LONGEST_QUESTION)
        query = select(holders).join(texts, texts.c.resource_id == holders.c.id)
        query = query.order_by(is_short.desc(), holders.c.confirmed.desc(), holders.c.id.desc()).limit(_READ)
        rows = {row.id: row for row in connection.execute(query)}
        openings = load_openings(connection, rows)

        def rank(key: int) -> tuple[bool, int, int, float, int]:
            row, opening = rows[key], openings[key]
            return opening.is_question, row.confirmed, -len(opening.points - references), row.confidence, key

        copies = without_copies(sorted(rows, key=rank, reverse=True), openings, limit)
        return load_suggestions(catalogue, connection, actor, copies, openings)
