"""How exam papers are written in Chinese, Russian and English. A pattern is for one line unless it says otherwise."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_HAN = "[一二三四五六七八九十]{1,3}"
_NUMBER = r"(\d{1,4})"
_WORD = (
    r"(?i:question|q\.?|problem|exercise|task|задание|задача|вопрос|упражнение)\s?№?|№|第(?=\s?\d+\s?[题題])|[题題]目?"
)

# The ways to number a question, each with the number as its last group. A paper keeps to one of them in a section.
NUMBERINGS = {
    "word": re.compile(
        rf"(?:{_WORD})\s?{_NUMBER}(?!\d|\s?[-–]\s?\d|\.\d| +[a-zа-я]{{2}})(?:\s?[题題])?\s?[.:：．、)]?"
    ),
    "letter": re.compile(r"(?:Задание )?([ABCАВСБ])\s?(\d\d?)(?:[.)](?!\d)|(?=\s+[^\s=+*/a-zа-я])|$)"),
    # 3.5 is a quantity, where 3.2020年 is question 3.
    "dot": re.compile(
        rf"(?:[(（]\s*[)）]\s*)?{_NUMBER}\*?\s?(?:[．、]|\.(?!\d)|\.(?=\d\d(?:\d\d年|世[纪紀]))|(?=\([a]\)|a\)))"
    ),
    "bracket": re.compile(rf"{_NUMBER}\s?[)）]"),
    "bare": re.compile(r"(\d\d?)(?:\t+|\s+(?=[A-ZА-Я][a-zа-я ])|(?=\.1\s+[A-ZА-Я]))"),
}
# Anywhere in a text. Most texts have no two such lines, and are spared all the rest.
NUMBERED = re.compile(rf"\n[^\S\n]{{0,20}}(?:[(（] *[)）] *|(?:{_WORD}) ?|[ABCАВСБ] ?)?(?:\d|{_HAN}[、．.])")

_KINDS = (
    r"(?:[单多不定项单項單]{0,3}(?:选择|選擇|选|選)|填空|判[断斷]|是非|[简簡解问問]答|[计計]算|[实實][验驗](?:探究)?|作图|应用|综合|探究)[题題]"
    r"|multiple[- ]choice(?: questions)?|true (?:or|/) false|(?:short|long)[- ]answers?(?: questions)?"
    r"|fill in the (?:blanks?|gaps?)|matching|essay questions?"
)
VARIANT = _any(r"вариант\s?№?\s?(\d\d?|[IVX]+)\.?$", r"(\d\d?|[IVX]+)(?:-?й)? вариант\.?$", r"version ([A-D1-4])$")
SECTION = _any(
    rf"({_HAN})\s?[、．.]",
    rf"第\s?({_HAN}|[ⅠⅡⅢIV1-9]+)\s?(?:部分|卷|节)",
    r"(?:part|section|часть|раздел|блок|уровень) ([A-FА-Д]|[IVX]+|\d|one|two|three|four)"
    r"(?:$|\s?[.:：(–—-]|\s(?-i:[A-ZА-Я]))",
    rf"([IVX]+|[ⅠⅡⅢⅣⅤⅥⅦⅧ])[.、．]\s?(?=[\u4e00-\u9fff]|{_KINDS}|choose|answer|read|complete|выбер|ответ|реши)",
    # An old Word file gives its 一、 as 1、.
    rf"(?:(\d)[、．.]\s?)?(?:{_KINDS})\s?(?:[(（].{{0,150}}|[:：.]|[:：]本.*)?$",
)
SUBSECTION = re.compile(rf"[(（]({_HAN})[)）]")
SUBQUESTION = re.compile(r"[(（](?:\d|[a-h])[)）]|[a-hа-д]\)")
OPTION = re.compile(r"(?:^|\s)[(（]?(?:[B-Eb-eБ-Дб-д][.．、)）]|[2-4]\))")

_TO = r"\s?(?:[-–—~～－至到、和,，]|to|and|и|through)\s?"
_RANGE = rf"(?-i:[ABАВ])?(\d{{1,3}})(?:{_TO}(?-i:[ABАВ])?(\d{{1,3}})){{1,6}}"
SHARED_BY = _any(
    rf"(?:回答|完成|解答|据此|作答|做)[^\d。]{{0,5}}{_RANGE}\s?小?[题題]",
    rf"{_RANGE}\s?[题題](?:共用|基于)",
    rf"\bquestions {_RANGE}",
    rf"\b(?:задани|вопрос|задач)[а-я]* (?:№ ?)?{_RANGE}",
)
READ_THIS = _any(
    r"(?:阅读|閱讀).{0,30}(?:回答|完成|选出|作答)",
    r"(?:read|use|study) th(?:e|is) .{0,60}answer the (?:following )?questions",
    r"read the (?:following )?(?:passage|text|extract|poem|story)",
    r"прочита?й?т?[еи]т?е? (?:[а-я]+ )?(?:текст|отрывок|фрагмент)",
)
STEM_START = _any(r"阅读|閱讀|读|read |use |study |questions |for questions|прочит|прочт|рассмотр|использ|задани|текст")

RULES_HEADING = _any(r"注意事[项項]|考生[须須]知|答题[须说]|说明[:：]|instructions?\b|information\b|advice\b|инструкци")
RULE = _any(
    r"答[题題][卡前纸]|答卷前|本[试試][卷题]|本大?题共|每小?题|考试(?:时间|结束)|[满滿]分|铅笔|签字笔|准考证|姓名|班级|[题題]号|得分|只有一[项个]",
    r"answer (?:all|any|each|both|only|two|three)\b|your name|black ink|calculators? (?:is|are|may|must)",
    r"use a calculator|time allowed|you (?:have|may|must|should)\b|show (?:all )?your work",
    r"total marks?|marks? (?:for each|each|are shown)",
    r"answer (?:sheet|booklet)|do not (?:open|turn|write)|^name\b|^date\b|choose the (?:best|correct)",
    r"на выполнение|отводится|работа состоит|бланк|черновик|фамилия|желаем успеха|калькулятор|выберите один|ответом к",
)
FURNITURE = _any(
    r".{0,30}第\s?\d+\s?[页頁].{0,12}$",
    r"(?:page|стр\.?|страница) \d+(?: (?:of|из) \d+)?$",
    r"\[?(?:please )?turn over\W*$|blank page$|end of (?:the )?(?:test|paper|exam|questions|section.{0,3})\W*$",
)

_KEY = (
    r"(?:参考|參考|标准|试题|试卷)答案|答案[与及和]?(?:解析|详解|评分|提示)|评分(?:标准|参考|细则)"
    r"|answer key|mark(?:ing)? scheme|model answers|правильные ответы|эталоны? ответов"
)
KEY = _any(
    rf"[^。，,?？]{{0,45}}?(?:{_KEY})"
    rf"(?:[与及和][^。，]{{2,8}}|\W{{0,3}}|\s?[(（].{{0,20}}|[:：]\s?\d.*| (?:for|to) .{{0,40}})$",
    r"(?:ответы|ключи?) (?:к|на тест|и (?:решения|критерии)).{0,50}$|(?:критерии|система) оцен[а-я]+.{0,40}$",
    r"(?:answers|solutions) (?:to|and) [^.?]{0,40}$|[^。，,?？]{0,40}(?:[试測测][卷题试]|练习)\s?答案$",
    r"(?:答案|answers|key|ответы|ключи?)\s?[:：.]\s?1\s?[-–.．、)~～]?\s?[^\d\s].*\d",
)
# These may also head one question's own answer, or its options.
MAYBE_KEY = _any(r"\W{0,5}(?:答\s*案|answers|solutions|key|ответы|решения|ключи?)\W{0,5}$")
OWN_ANSWER = _any(
    r"[【\[](?:答案|解析|分析|详解|解答|考点)[】\]]",
    r"(?:答案|解析|(?:correct )?answer|(?:правильный )?ответ)\s?[:：]\s*[^\W_]",
)
BARE_ANSWER = re.compile(r"[A-Ea-eА-Да-д√×\d\s.,;．、)–-]{1,200}$")

EXAM_TITLE = _any(
    r"[试試][卷题題]|考[试試]|[测測][试試验驗评]|[练練][习習]|[习習][题題]|作[业業]|月考|检测|联考|模拟|真题|题库",
    r"\b(?:exam|examination|test|quiz|worksheet|homework|questions|assessment|paper \d|problem set|exercises)\b",
    r"контрольн|самостоятельн|проверочн|диагностическ|\bтест|экзамен|олимпиад|зач[её]т|вариант|\b[ео]гэ\b|\bвпр\b|\bзада[чн]",
)
OTHER_TITLE = _any(
    r"教案|教学(?:设计|目标|计划|过程)|说课|[大提]纲|课程标准|目\s*录|实验(?:报告|步骤)|知识点(?:总结|梳理|归纳)|常见问题|问卷",
    r"lesson plan|syllabus|\bcontents\b|scheme of work|objectives?\b|\bfaqs?\b|frequently asked|\bsurvey\b|\btips\b",
    r"конспект|план урока|ход урока|цел[ьи] урока|программа|^содержание|оглавление|лабораторная работа|анкета",
)
# In a question's whole text.
ASKS = _any(
    r"[?？][^?？]{0,70}$|_{3}|[.…]{6}(?! ?\d)|[(（]\s*[)）]|=\s*$",
    r"[(（\[]\s?(?:\d\d?\s?(?:分|marks?|points?|pts|балл[а-я]*|б\.?))\s?[)）\]]|\[\d\d?\]\s*$",
    r"(?-i:\s\(?[AaАа][.．、)）][\s\S]{1,300}?(?<![a-zA-Zа-я])\(?[BbБб][.．、)）])",
    r"\n1\)[^\n]{1,200}\s2\)",
    r"(?:^|[，。：,)）\s])(?:[请試试]?求(?!助)|(?:[计計]算|证明|化简)[:：下]|解(?:方程|不等式|下列)|[请试](?:写出|判断|计算)|简述|默写)",
    r"\b(?:calculate|solve|work out|simplify|factori[sz]e|prove|show that|find the)\b",
    r"\b(?:най[дт]ите|вычислите|решите|определите|докажите|упростите|рассчитайте|укажите|выберите|установите)\b",
)
# Anywhere in a text: a fragment of each of those, which is far quicker to look for.
SIGNS = re.compile(
    r"[?？]|___|[.…]{6}|[(（]\s*[)）]|=\s*\n|\d ?(?:分|\]|mark|point|pts|б)|[BbБб][.．、)）]|\s2\)"
    r"|[\s，。：,)）请试試]求"
    r"|[算明简][:：下]|解[方不下]|[请试][写判计]|简述|默写|[дтлшжср]ите|айте"
    r"|alculate|olve|ork out|implify|actori[sz]e|rove |how that|ind the"
    r"|^(?:Q|Problem|Exercise|Task|Зада|Вопрос|Упраж|№|[AАBВ] ?\d|第 ?\d)",
    re.MULTILINE,
)
# A lesson's steps use these too, so they count only under an exam's title.
BIDS = _any(
    r"[?？]|[计計]算|证明|化简|写出|判断|翻译|说明|解释|分析|概括|指出|比较|画出|作文|写一|回答|谈谈|列举",
    r"^[\s(-]*[\d./]*[a-z]? ?[-+×x÷*/:^] ?[(\d]",
    r"\b(?:explain|describe|state|name|define|give|write|list|compare|draw|discuss|evaluate|identify|suggest|complete"
    r"|outline|expand|convert|find|label|balance|translate|estimate|round)\b",
    r"\b[а-я]+(?:ите|йте|ьте)\b|\b(?:реши|найди|вычисли|запиши|сравни|начерти)\b",
)
