"""`lessontag course`"""

import click

from lessontag.cli.opening import transaction


@click.command("course")
@click.argument("name")
@click.option("--source", default="local", show_default=True, help="The system that the course belongs to.")
@click.option("--title", help="Its full name. A class stated in it is a cue to the age.")
@click.option("--age", help="Its pupils' ages, such as 11-14 or 18+.")
@click.option("--curriculum", help="Take its resources' knowledge points from this curriculum alone.")
def command(name: str, source: str, title: str | None, age: str | None, curriculum: str | None) -> None:
    """Set a course's full name, ages and curriculum, for the uploads that follow. One that is left out is cleared."""
    from lessontag.ages import parse_range
    from lessontag.catalogue.courses import Course, course_id, describe_course, source_id
    from lessontag.catalogue.curricula import load_shelf

    course = Course(name, title, parse_range(age) if age else None, curriculum)
    with transaction() as connection:
        key = course_id(connection, source_id(connection, source), name)
        describe_course(connection, key, course, load_shelf(connection))
