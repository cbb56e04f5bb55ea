"""QTI of any version."""

from xml.etree.ElementTree import Element

from lessontag.reading.banks.qti1 import qti1_questions
from lessontag.reading.banks.qti2 import qti2_questions
from lessontag.reading.package import Member
from lessontag.reading.xml import local_name

QTI_ROOTS = (
    "questestinterop",
    "assessmentItem",
    "qti-assessment-item",
    "assessmentStimulus",
    "qti-assessment-stimulus",
)


def qti_questions(root: Element) -> list[Member]:
    """Empty for a file with no items of its own, such as a test that only refers to others."""
    is_first = local_name(root) in ("questestinterop", "assessment", "objectbank", "section", "item")
    return list(qti1_questions(root) if is_first else qti2_questions(root))
