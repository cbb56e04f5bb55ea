"""Classes, ages and audiences, as teachers write them in a cell or a folder's name."""

import re
from functools import lru_cache
from itertools import pairwise

from lessontag.ages import AgeRange, Audience, parse_range
from lessontag.errors import InvalidError
from lessontag.language.cues import find_cue
from lessontag.language.folding import fold

_AUDIENCES: dict[Audience, str] = {
    "children": "children|child|kids|for children|儿童|少儿|дети|детская|детские|для детей",
    "adult": "adults?|for adults|成人|成年人|взрослые|взрослая|для взрослых",
}
_TO = r"\s*(?:[-–—−~/,;、&至到и]|to|and|до|по)\s*"
_YEARS_WORD = re.compile(r"周?岁|лет|года?|years? old|(?<=[\d ])(?:years?|yrs?)$|^ages?|^от")
_AND_OLDER = re.compile(r"\s*(?:及?以上|и старше|and (?:over|older))")
_GRADE = r"(?:\d\d?|[一二三四五六七八九]|[ivx]{1,4})"
# With the letter of a class (8Б), an ordinal's ending, or the ".0" of an export.
_BARE = re.compile(
    rf"({_GRADE})(?:(?:{_TO}{_GRADE})*?{_TO}({_GRADE}))?(?:[.,]0+|\.|th|st|nd|rd|[ -]?[«\"]?[a-hа-й][»\"]?)?"
)
# A cell's own word for a grade names its school system, as a heading does.
_GRADE_WORDS = {
    "年级": re.compile("年级"),
    "класс": re.compile(r"(?<![а-я])(?:класс[а-я]*|кл\b\.?)"),
    "year": re.compile(r"\b(?:years?|yr|y)(?=[ :]*\d)"),
    "grade": re.compile(r"\b(?:grades?\b|(?:grade|gr\.?|g)(?= ?\d))"),
}
_FILLER = re.compile(r"^(?:с|со|для|from) |(?<=\d)(?:-?(?:ый|ой|го)|-[еймх]|st|nd|rd|th)\b")
_FIRST_YEARS = {"k": AgeRange(5, 6), "reception": AgeRange(4, 5)}
_TAIWAN = re.compile("^国中?(?=[一二三])")
_MONTHS = ("jan feb mar apr may jun jul aug sep oct nov dec", "янв фев мар апр май июн июл авг сен окт ноя дек")
_MONTH = {name: number for names in _MONTHS for number, name in enumerate(names.split(), 1)}
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[ t]0?0:00(?::00)?)?",
        r"(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>\d{4})",
        r"(?P<month>\d\d?)月(?P<day>\d\d?)日",
        rf"(?P<day>\d\d?)[-. ](?P<month>{'|'.join(_MONTH)})[a-zа-я]?\.?",
        rf"(?P<month>{'|'.join(_MONTH)})[-. ](?P<day>\d\d?)",
    )
]


def audience_of(cell: str) -> Audience | None:
    return next((audience for audience, names in _AUDIENCES.items() if re.fullmatch(names, fold(cell))), None)


@lru_cache(maxsize=4096)
def read_years(cell: str) -> AgeRange:
    """Under a heading such as Age, a bare number is years."""
    folded = _undated(fold(cell), are_years=True)
    bare = re.sub(_TO, "-", _AND_OLDER.sub("+", re.sub(r"[.,]0+$", "", _YEARS_WORD.sub("", folded))))
    if re.search(r"[^\W\d]", bare) and (cue := find_cue(cell)):
        return cue.ages
    try:
        return parse_range(bare)
    except InvalidError:
        raise InvalidError(f"'{cell}' is not an age. Write years, youngest first: 9, 7-11 or 18+.") from None


@lru_cache(maxsize=4096)
def read_grade(cell: str, heading: str, language: str | None) -> AgeRange | None:
    """Under a heading such as Class, a bare number is a grade. `language` is the text's."""
    folded = _undated(fold(cell), are_years=False)
    if heading == "year" and re.fullmatch(r"(19|20)\d\d([-/]\d+)?", folded):
        return None  # the year of an exam
    system = next((name for name, word in _GRADE_WORDS.items() if word.search(folded)), None)
    bare = _FILLER.sub("", _GRADE_WORDS[system].sub("", folded) if system else folded).strip(" :")
    if found := _BARE.fullmatch(bare):
        wording = _wording(system, None) if system else _wording(heading, language)
        ages = _span([wording.format(end) for end in (found[1], found[2] or found[1])])
    else:
        named = _TAIWAN.sub("初", folded)
        ages = _FIRST_YEARS.get(folded) or _span(re.split(_TO, named)) or _span([named]) or _span([f"{named} класс"])
    if ages:
        return ages
    if _YEARS_WORD.search(folded):
        return read_years(cell)
    raise InvalidError(
        f"'{cell}' under '{heading}' is not a school grade: write one such as 8 класс, 八年级 or Year 9, "
        "or put years under the heading Age."
    )


def _span(grades: list[str]) -> AgeRange | None:
    """From the first to the last, if each states an age and they rise."""
    found = [cue.ages for grade in grades if (cue := find_cue(grade))]
    if len(found) < len(grades) or any(first.min > then.min for first, then in pairwise(found)):
        return None
    # In 初中/八年级 the second is within the first.
    return found[-1] if found[0].end >= found[-1].end else AgeRange(found[0].min, found[-1].max)


def _wording(heading: str, language: str | None) -> str:
    """A grade in words that name its school system. English headings are used in every country."""
    if heading in ("key_stage", "keystage", "ks"):
        return "key stage {}"
    if not heading.isascii():
        language = "ru" if re.search("[а-я]", heading) else "zh"
    english = "grade {}" if heading.startswith("grade") else "year {}"
    return {"zh": "{}年级", "ru": "{} класс"}.get(language or "", english)


def _undated(cell: str, are_years: bool) -> str:
    """Excel makes 9 July or 7 September of 7-9, by its locale, and November 2014 of 11-14."""
    for pattern in _DATES:
        if found := pattern.fullmatch(cell):
            month, day = _MONTH.get(found["month"]) or int(found["month"]), int(found["day"])
            year = int(found.groupdict().get("year", 0))
            if are_years and day == 1 and 2013 <= year <= 2019:
                day = year % 100
            return f"{min(month, day)}-{max(month, day)}"
    return cell
