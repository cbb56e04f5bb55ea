"""Stated ages: a class, a key stage or an exam named in a title, a file name, a heading or a course's name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from lessontag.ages import ADULT, AgeRange
from lessontag.language.folding import fold, fold_with_offsets

# A heading is short. A class named in a sentence is what the text is about, not whom it is for.
_HEADING_LINES, _HEADING_LENGTH = 4, 90

_NUMBERS = {
    **dict(zip("一二三四五六七八九", range(1, 10), strict=True)),
    **{
        word: number
        for words in (
            "one two three four five six seven eight nine ten eleven twelve thirteen",
            "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
            "i ii iii iv v vi vii viii ix x xi",
            "перв втор трет четверт пят шест седьм восьм девят десят одиннадцат",
        )
        for number, word in enumerate(words.split(), 1)
    },
}
_CARDINAL = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen"
_ORDINAL = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_RUSSIAN_ORDINAL = "перв|втор|трет|четверт|пят|шест|седьм|восьм|девят|десят|одиннадцат"
_TO = r"\s?(?:[-–—~/&至到、и]|to|and)\s?"
_START, _END = r"(?<![a-zа-я\d])", r"(?![a-zа-я\d])"


@dataclass(frozen=True)
class Cue:
    ages: AgeRange
    words: str


Reading = Callable[[re.Match[str]], AgeRange | None]
Patterns = tuple[tuple[str, Reading], ...]


def _numbers(found: re.Match[str]) -> tuple[int, int]:
    numbers = [_NUMBERS.get(group) or int(group) for group in found.groups() if group]
    return numbers[0], numbers[-1]


def _grades(first_age: int, grades: int) -> Reading:
    """Grade 1 starts at `first_age` and lasts a year."""

    def read(found: re.Match[str]) -> AgeRange | None:
        first, last = _numbers(found)
        return AgeRange(first_age + first - 1, first_age + last) if 1 <= first <= last <= grades else None

    return read


def _years(found: re.Match[str]) -> AgeRange | None:
    first, last = _numbers(found)
    return AgeRange(first, last) if 2 <= first <= last <= 19 else None


def _fixed(youngest: int, oldest: int | None) -> Reading:
    return lambda _: AgeRange(youngest, oldest)


def _key_stage(found: re.Match[str]) -> AgeRange | None:
    first, last = _numbers(found)
    starts = (5, 7, 11, 14, 16, ADULT)
    return AgeRange(starts[first - 1], starts[last]) if first <= last else None


_RUSSIAN_CLASS = rf"(?:класс(?:а|е|ы|ов|ах)?|кл|klass?){_END}(?! (?:опасност|точност|защит|напряжени))"
_RUSSIAN_SUBJECT = "физика|химия|алгебра|геометрия|математика|биология|география|история|информатика|литература"
_ENGLISH_SUBJECT = "bio|chem|phys|math|hist|geog|eng|econ|comp|psych"
_ADULTS = _fixed(ADULT, None)

# The first pattern that matches a stretch takes it, so 高中一年级 is not also 一年级.
_CHINESE: Patterns = (
    (r"大学[一二三四1-4]年级|^大[一二三四](?![点些个倍])|大学(?=[物英语化计数])|[四六]级(?=[英考词听真])", _ADULTS),
    (r"考研|研究生|本科|师范生|毕业论文|成人(?![礼])|扫盲|员工培训", _ADULTS),
    (r"(?<![提升增最较很身])高中?([一二三1-3])(?:年级|(?![\d.些点个倍度米级层次种直定般十百千万]))", _grades(15, 3)),
    (r"(?<![月年起最])初中?([一二三四1-4])(?:年级|(?![\d些点个次]))", _grades(12, 4)),
    (rf"(?<!\d)([一二三四五六七八九]|1[0-2]|[1-9])(?:{_TO}([一二三四五六七八九1-9]))?\s?年级", _grades(6, 12)),
    (r"(?<=版)([一二三四五六七八九])[上下]|^([七八九])[上下](?![八])", _grades(6, 9)),
    (r"高考|高中|必修[一二三四五1-5第]|高20\d\d[届级]", _fixed(15, 18)),
    (r"(?<!期)中考(?![察虑查])", _fixed(14, 15)),
    (r"小升初", _fixed(11, 12)),
    (r"初中|初20\d\d[届级]", _fixed(12, 15)),
    (r"小学", _fixed(6, 12)),
    (r"幼儿园|学前班|幼小衔接|[小中大]班(?=[语数科社健美音教])", _fixed(3, 6)),
    (rf"(?<!\d)(\d\d?){_TO}(\d\d?)\s?岁", _years),
)
_RUSSIAN: Patterns = (
    (
        rf"{_START}(\d\d?)(?:{_TO}(\d\d?))?(?:-?(?:й|го|ого|м|ом|х|ых|е|ый|ой))?"
        rf"[ -]?(?:[«\"]?[а-д][»\"]?\s)?{_RUSSIAN_CLASS}",
        _grades(7, 11),
    ),
    (rf"{_START}(xi|x|ix|v?i{{1,3}}|i?v) {_RUSSIAN_CLASS}", _grades(7, 11)),
    (rf"{_START}({_RUSSIAN_ORDINAL})(?:[а-я]{{2,4}} класс[ае]?{_END}|[оьеи]+классник[а-я]*)", _grades(7, 11)),
    (rf"{_START}(?:класс: ?|впр[ -]|(?:{_RUSSIAN_SUBJECT})-)(\d\d?){_END}", _grades(7, 11)),
    (rf"{_START}егэ{_END}", _fixed(16, 18)),
    (rf"{_START}огэ{_END}", _fixed(15, 16)),
    (rf"{_START}[1-6](?:-?(?:й|го))? (?:курса?|семестра?){_END}", _ADULTS),
    (
        rf"{_START}(?:для (?:студентов|взрослых)|эссе студент[а-я]+|бакалавриат[а-я]*|(?:курсовая|дипломная) работа)",
        _ADULTS,
    ),
    (rf"{_START}(?:для дошкольников|(?:младш|средн|старш|подготовительн)[а-я]+ групп[аеы]{_END})", _fixed(3, 7)),
    (rf"{_START}начальн[а-я]+ (?:школ|класс)[а-я]*", _fixed(7, 11)),
    (rf"(?:детей|возраст:?) (\d\d?){_TO}(\d\d?) (?:лет|года)", _years),
)
_ENGLISH: Patterns = (
    (rf"{_START}(?:(?:under|post)graduates?|[bm]sc|[bm]eng|dissertation|for adults){_END}", _ADULTS),
    (rf"{_START}adult (?:literacy|numeracy|learners|education|esl|esol){_END}", _ADULTS),
    # A mark that a pupil aims for, or a music exam.
    (rf"{_START}(?:aiming for|target|abrsm|trinity) grade \d", lambda _: None),
    (
        rf"{_START}(?<!school )(?:years?|yr)[ :-]{{0,2}}(\d\d?(?!\d)|(?:{_CARDINAL}){_END})(?:{_TO}(\d\d?))?"
        r"(?! of )(?![,.]?\d)",
        _grades(5, 13),
    ),
    (r"^y(\d\d?)(?= [a-z]{3})", _grades(5, 13)),
    (rf"{_START}(?:grades?|gr\.?)[ :-]{{0,2}}(\d\d?|{_CARDINAL})(?:{_TO}(\d\d?))?{_END}", _grades(6, 12)),
    (rf"{_START}(?:(\d\d?)(?:st|nd|rd|th)|({_ORDINAL}))[ -]grade(?:rs?)?{_END}", _grades(6, 12)),
    (rf"{_START}(?:ks|key stage) ?([1-5])(?:{_TO}(?:ks)?([1-5]))?{_END}", _key_stage),
    (rf"{_START}i?gcses?{_END}", _fixed(14, 16)),
    (rf"{_START}(?:as?-levels?|sixth form|(?:lower|upper) sixth){_END}", _fixed(16, 18)),
    (
        rf"(?:{_START}as? level|^as)(?= (?:{_ENGLISH_SUBJECT}|revision)[a-z]*(?:$|[^a-z ]| (?:paper|unit|rev|note)))",
        _fixed(16, 18),
    ),
    (rf"{_START}ap (?={_ENGLISH_SUBJECT}|calc|stat|world|us )|{_START}high school{_END}", _fixed(14, 18)),
    (rf"{_START}middle school{_END}", _fixed(11, 14)),
    (rf"{_START}(?:eyfs|pre-?school|pre-k|reception class){_END}", _fixed(3, 5)),
    (rf"{_START}kindergarten{_END}", _fixed(5, 6)),
    (rf"{_START}age[sd]?:? (\d\d?){_TO}(\d\d?){_END}", _years),
)
_COMPILED = [(re.compile(pattern), read) for pattern, read in (*_CHINESE, *_RUSSIAN, *_ENGLISH)]
# Most lines hold no cue; one search for a fragment of any spares them all the patterns.
_ANY = re.compile(
    r"[级届幼班岁]|[高初大][中一二三四1-4]|[高中]考|考研|研究生|本科|[大小]学|必修|升初|师范|论文|成人|扫盲|培训"
    r"|[一二三四五六七八九][上下]|кл|[ео]гэ|впр|[ая]-\d|курс|семестр|студент|бакалавр|школ|групп|лет|года|взросл|диплом"
    r"|klas|y\d|year|yr|grad|gr\b|gr\d|ks ?\d|stage|gcse|level|sixth|school|eyfs|pre-k|reception|kinder"
    r"|age[sd]?:? \d|ap |^as |sc\b|eng\b|adult|dissert"
)


def find_cue(line: str) -> Cue | None:
    """The age that a line states. Where it states several that do not agree, it states none."""
    if not _ANY.search(fold(line).replace("_", " ")):
        return None
    folded, offsets = fold_with_offsets(line)
    folded = folded.replace("_", " ")
    cues: list[Cue] = []
    for pattern, read in _COMPILED:
        for found in list(pattern.finditer(folded)):
            start, end = found.span()
            folded = f"{folded[:start]}{'#' * (end - start)}{folded[end:]}"
            if ages := read(found):
                cues.append(Cue(ages, line[offsets[start] : offsets[end]].strip()))
    narrowest = min(cues, key=lambda cue: cue.ages.end - cue.ages.min, default=None)
    if narrowest and all(narrowest.ages.overlaps(cue.ages) for cue in cues):
        return narrowest
    # In "Year 1 undergraduate" and "GCSE grade 4", the number is counted within the stage.
    oldest = max(cues, key=lambda cue: cue.ages.min, default=None)
    return oldest if oldest and oldest.ages.end - oldest.ages.min > 1 else None


def heading_cue(text: str) -> Cue | None:
    opening = text[: _HEADING_LINES * _HEADING_LENGTH * 2]
    for line in islice(filter(None, map(str.strip, opening.split("\n"))), _HEADING_LINES):
        if len(line) <= _HEADING_LENGTH and (cue := find_cue(line)) and _is_heading(line):
            return cue
    return None


def _is_heading(line: str) -> bool:
    # Three bytes to a Chinese character and two to a Russian letter are near enough to how much each says.
    is_short = len(line.encode()) <= 1.7 * _HEADING_LENGTH
    return is_short and not re.search(r"[。？?，]|[\u4e00-\u9fff],|^(?:某|[Вв] \d)|(?:\S+ ){7}\S+[.!]$", line)
