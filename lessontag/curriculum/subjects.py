"""The built-in subjects, and what teachers call them."""

from lessontag.language.folding import fold

_NAMES = {
    "mathematics": "maths|math|algebra|geometry|数学|математика|алгебра|геометрия|代数|几何|матем",
    "literature": "english literature|语文|литература|русский язык|литературное чтение"
    "|русский|русский язык и литература|рус. язык|рус. яз|лит-ра|国文",
    "english": "efl|esl|英语|английский|английский язык|англ. язык|англ. яз|англ",
    "physics": "phys|физ|物理|物理学|физика",
    "chemistry": "chem|хим|化学|химия",
    "biology": "bio|био|биол|生物|生物学|биология",
    "politics": "civics|citizenship|economics|政治|思想政治|道德与法治|обществознание|思想品德|道法",
    "geography": "geog|геогр|地理|география",
    "history": "hist|历史|история|история россии|всеобщая история",
    "computing": "computer science|computer studies|informatics|информатика и икт|ict|信息技术|信息科技|информатика",
    "other": "其他|другое",
}
SUBJECTS = tuple(_NAMES)
_BY_NAME = {name: subject for subject, names in _NAMES.items() for name in (subject, *names.split("|"))}


def built_in_subject(name: str) -> str | None:
    return _BY_NAME.get(" ".join(fold(name).replace("_", " ").split()).strip(" .。"))


def subject_id(name: str) -> str:
    """The id of a built-in subject from any of its names. Another name is a subject of the school's own."""
    return built_in_subject(name) or name.strip().lower()
