"""The built-in subjects, and what teachers call them."""

from lessontag.language.folding import fold

_NAMES = {
    "mathematics": "maths|math|algebra|geometry|数学|математика|алгебра|геометрия",
    "literature": "english literature|语文|литература|русский язык|литературное чтение",
    "english": "efl|esl|英语|английский|английский язык",
    "physics": "物理|физика",
    "chemistry": "化学|химия",
    "biology": "生物|生物学|биология",
    "politics": "civics|citizenship|economics|政治|思想政治|道德与法治|обществознание",
    "geography": "地理|география",
    "history": "历史|история",
    "computing": "computer science|ict|信息技术|信息科技|информатика",
    "other": "其他|другое",
}
SUBJECTS = tuple(_NAMES)
_BY_NAME = {name: subject for subject, names in _NAMES.items() for name in (subject, *names.split("|"))}


def subject_id(name: str) -> str:
    """The id of a built-in subject from any of its names. Another name is a subject of the school's own."""
    return _BY_NAME.get(fold(name).strip(" .。"), name.strip().lower())
