"""What tagging knows about a course."""

from apiflask import APIBlueprint

from lessontag.catalogue.courses import Course, describe_course, usable_course_id
from lessontag.errors import InvalidError
from lms_adapter.api.schemas import CourseDetails, Details
from lms_adapter.signin import actor
from lms_adapter.state import catalogue

blueprint = APIBlueprint("courses", __name__, url_prefix="/api/v1/courses", tag="Courses")


@blueprint.put("/<path:name>")
@blueprint.input(CourseDetails, arg_name="details")
@blueprint.output(CourseDetails)
def describe(name: str, details: CourseDetails) -> CourseDetails:
    """Give a course of your source its full name, ages and curriculum, for the uploads that follow"""
    if not (course_name := Details(course=name).course):
        raise InvalidError("The course's name is empty.")
    with catalogue().database.writing() as connection:
        key = usable_course_id(connection, actor(), actor().source_id, course_name)
        course = Course(course_name, details.title, details.age.range() if details.age else None, details.curriculum)
        describe_course(connection, key, course, catalogue().shelf(connection))
    return details
