"""Model-written lessons that the tests upload. No model trains on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    language: str
    subject: str
    right_age: int
    wrong_age: int
    word: str
    """Another form of a word in the text."""
    point: str
    text: str


ZH = Lesson(
    "zh",
    "physics",
    13,
    7,
    "參照物",
    "运动的描述",
    "运动的描述\n判断物体是运动还是静止，要先选一个参照物。坐在行驶的列车里，以车厢为参照物，乘客是静止的；以地面为参照物，"
    "乘客是运动的。这就是运动和静止的相对性。物体位置随时间的变化叫做机械运动。小明骑车通过的路程是600米，用时2分钟，求他的速度。",
)
RU = Lesson(
    "ru",
    "literature",
    8,
    16,
    "ударением",
    "Безударные гласные в корне",
    "Безударные гласные в корне\nПрочитай слова: гора, река, трава, зима. Поставь ударение. Чтобы проверить "
    "безударную гласную, подбери проверочное слово: гора — горы, река — реки. Спиши слова, "
    "вставь пропущенные буквы и выдели корень.",
)
EN = Lesson(
    "en",
    "mathematics",
    17,
    8,
    "differentiating",
    "Chain, product",
    "The chain rule\nTo differentiate a composite function such as y = sin(3x^2), let u be the inner function and "
    "multiply dy/du by du/dx. Use the chain rule to find the derivative of ln(2x + 1), then find the gradient of the "
    "tangent and the equation of the normal to the curve at x = 1. Give an exact answer, "
    "and find any stationary points.",
)
LESSONS = (ZH, RU, EN)

GERMAN = (
    "Die Photosynthese ist der Vorgang, bei dem grüne Pflanzen mit Hilfe von Licht aus Wasser und Kohlendioxid "
    "Zucker herstellen. Dabei wird Sauerstoff frei, den Menschen und Tiere zum Atmen brauchen."
)

MOTION_CSV = """id,parent_id,name,aliases,subject
c1,,机械运动,,physics
s1,c1,运动的快慢,,
p1,s1,平均速度,平均快慢,
p2,s1,匀速直线运动,,
s2,c1,运动的描述,,
p3,s2,参照物,,
"""
