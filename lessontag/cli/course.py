"""`lessontag course`"""

import click

from lessontag.cli.opening import transaction


@click.command("course")
@click.argument("name")
@click.option("--source", default="local", show_default=True, help="The system that the course belongs to.")
@click.option("--title", help="Its full name. A class stated in it is a cue to the age.")
@click.option("--age", help="Its pupils' ages, such as 11-14 or 18+.")
def command(name: str, source: str, title: str | None, age: str | None) -> None:
    """Set a course's full name and age range, for the uploads that follow. One that is left out is cleared."""
    from lessontag.ages import parse_range
    from lessontag.catalogue.courses import course_id, describe_course, source_id

    ages = parse_range(age) if age else None
    with transaction() as connection:
        describe_course(connection, course_id(connection, source_id(connection, source), name), title, ages)
