"""What a column of a table of questions or labelled texts holds, from its heading in Chinese, Russian or English."""

import re

_N = r"(?:_?(?:\d+|[一二三四五六]))?"
_LETTER = "[a-hа-е]"
# The first that fits a heading takes it.
_KINDS = {
    "id": "id|(?:question|item|record|external)_?id|(?:试题|题目)?(?:id|编号)|ид|идентификатор",
    "title": "title|name|heading|标题|名称|篇名|название|заголовок",
    "text": "text|(?:question|task|problem)s?(?:_?(?:text|stem))?|stem|passage|content|body|prompt|exercise"
    "|(?:题目|试题|题干|问题)(?:内容|文本)?|文本|正文|内容|材料|课文"
    "|текст(?:_(?:задания|вопроса|задачи))?|задани[ея]|вопросы?|задач[аи]|условие(?:_задачи)?|содержание|формулировка",
    "option": f"{_LETTER}|(?:option|choice|answer|选项|вариант(?:_ответа)?|ответ)_?{_LETTER}|{_LETTER}_?选项"
    r"|(?:option|choice|选项|вариант(?:_ответа)?)_?\d|options?|choices?|选项|варианты(?:_ответ(?:а|ов))?"
    rf"|(?:备选)?答案_?{_LETTER}|备选(?:答案|项)_?\d?|选项[一二三四五六]|(?:answer(?:_option)?|ответ)_?\d|answer_(?:options|choices)",
    "language": "language|lang|语言|语种|язык",
    "subject": "subjects?|discipline|(?:所属)?学科|科目|(?:учебный_)?предмет|дисциплина",
    "age_min": "age_?(?:min|from)|min(?:imum)?_?age|最小年龄|возраст_от",
    "age_max": "age_?(?:max|to)|max(?:imum)?_?age|最大年龄|возраст_до",
    "age": "ages?(?:_(?:range|group))?|(?:适用|适合)?年龄段?|возраст(?:ная_группа|_лет)?",
    "grade": "(?:grade|year|class|form)(?:e?s|_?level|_?group)?|key_?stage|ks|(?:适用)?年级|классы?|параллель",
    "stage": "stage|level|phase|学段|уровень(?:_образования)?|ступень",
    "audience": "audience|受众|读者|(?:适用)?对象|(?:целевая_)?аудитория",
    "level": r"chapter|section|unit|module|strand|[章节]|章节|小节|单元|模块|[一二三四五六\d]级(?:知识点|考点)"
    "|глава|(?:под)?раздел|параграф|модуль",
    "point": f"(?:(?:knowledge_?)?points?|(?:sub_?)?topics?|skills?|concepts?"
    "|(?:主要?|次要?|所属)?(?:知识点|考点)|主题|课题"
    f"|(?:под)?тем[аы](?:_урока)?|(?:код_)?кэс|элементы?_содержания|понятие)(?:_?(?:ids?|names?|名称|编号))?{_N}",
    "label": "labels?|category|tags?|标签|类别|分类|метк[аи]|категория",
    "weight": "weight|权重|вес",
    "source": "source|来源|出处|источник",
    "group": "group|分组",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_REMARK = re.compile(r"\(.*\)|\[.*\]|【.*】")
_OPTION_LETTER = re.compile(rf"(?:^|_|选项|答案)({_LETTER})(?:_?选项)?$")


def bare_heading(folded: str) -> str:
    """Without a remark in brackets, or the star of a required column."""
    return re.sub(r"[\W_]+", "_", _REMARK.sub("", folded)).strip("_")


def column_kind(bare: str) -> str | None:
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(bare)), None)


def option_line(bare: str, cell: str) -> str:
    """The cell after its column's letter, if that has one."""
    letter = found[1].upper() if (found := _OPTION_LETTER.search(bare)) else ""
    return f"{letter}. {cell}" if letter and not re.match(f"{letter}[.．、)]", cell) else cell
