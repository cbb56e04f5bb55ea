"""A small curriculum for a teacher to type over, in each language."""

from lessontag.reading.sheets import write_sheet

_TABLES = {
    "en": """Chapter;Section;Point;Aliases;Subject;Age
Motion;Speed;Average speed;mean speed|average velocity;Physics;12-13
Motion;Speed;Units of speed;;Physics;12-13
Motion;Graphs;Distance-time graphs;;Physics;13-14
Forces;Friction;Air resistance;drag;Physics;12-14""",
    "ru": """Глава;Раздел;Тема;Синонимы;Предмет;Возраст
Движение;Скорость;Средняя скорость;средняя путевая скорость|скорость в среднем;Физика;13-14
Движение;Скорость;Единицы скорости;;Физика;13-14
Движение;Графики;График пути;;Физика;13-14
Силы;Трение;Трение скольжения;сила трения скольжения;Физика;13-15""",
    "zh": """章;节;知识点;别名;学科;年龄
机械运动;运动的快慢;平均速度;平均速率|平均快慢;物理;13-14
机械运动;运动的快慢;速度的单位;;物理;13-14
机械运动;运动图像;路程-时间图像;;物理;13-14
力;摩擦力;滑动摩擦力;动摩擦力;物理;13-15""",
}


def curriculum_template(language: str) -> bytes:
    """As xlsx."""
    return write_sheet((line.split(";") for line in _TABLES[language].splitlines()), ".xlsx")
