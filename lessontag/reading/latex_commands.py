"""What LaTeX's commands print, where pylatexenc does not know or is wrong for a lesson."""

from collections.abc import Callable

from lessontag.reading.banks.formulas import fraction, grouped, root
from lessontag.reading.markup import HEADING

ITEM, OWN_MARK = "\ue0e0", "\ue0e2"
APART = "\ue0e1"  # a space, but only between two letters or digits

type Command = tuple[str, str | Callable[..., str]]
"""Its arguments, where `*` and `[` may be absent; and a format or a function of their texts."""


def _each(names: str, arguments: str, printed: str | Callable[..., str] = "") -> dict[str, Command]:
    return dict.fromkeys(names.split(), (arguments, printed))


def _pairs(pairs: str) -> dict[str, Command]:
    return {name: ("", sign) for name, _, sign in (pair.partition("=") for pair in pairs.split())}


def _unit(text: str) -> str:
    return text.replace(APART, "").strip()


COMMANDS: dict[str, Command] = {
    **_each("part chapter section subsection frametitle", "*[{", f"\n\n{HEADING}{{2}}\n\n"),
    **_each("subsubsection paragraph subparagraph caption framesubtitle title subtitle", "*[{", "\n\n{2}\n\n"),
    # The exam class counts questions and choices as `enumerate` counts items. Its brackets hold marks.
    **_each("item", "[", lambda term: f"{ITEM}{OWN_MARK}{term} " if term else ITEM),
    **_each("question subpart", "[", ITEM),
    **_each("choice CorrectChoice correctchoice task", "", ITEM),
    **_each("par newline tabularnewline newpage clearpage", "", "\n\n"),
    **_each("hfill vfill hfil quad qquad enspace and pause", "", " "),
    **_each("fillin", "[[", "_____"),
    **_each("hrulefill dotfill", "", " _____ "),
    **_each("underline uline", "{", lambda words: words if words.strip() else "_____"),
    **_each("keywords subexercise", "{", "\n\n{0}\n\n"),
    **_each("hspace vspace", "*{", " "),
    **_each("footnote", "[{", " [{1}]"),
    **_each("includegraphics cite citep citet parencite", "*[[{"),
    **_each("input include ref eqref pageref autoref cref Cref label index tag phantom hphantom vphantom", "*{"),
    **_each("pagestyle thispagestyle pagenumbering bibliographystyle cline noalign hypertarget hyperlink", "{"),
    **_each("usetheme usecolortheme usetikzlibrary tikzset lstset sisetup geometry graphicspath author date", "[{"),
    **_each("linespread fontfamily captionsetup stepcounter inputencoding addvspace rowcolor cellcolor", "[{"),
    **_each("rule fontsize addtolength addtocounter setbeamercolor setbeamerfont", "[{{"),
    **_each("addcontentsline", "{{{"),
    **_each("toprule midrule bottomrule linebreak pagebreak nopagebreak tableofcontents hyperref", "["),
    **_each("column", "[{", "\n\n"),
    **_each("left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr limits nolimits maketitle", ""),
    **_each("displaystyle textstyle scriptstyle nonumber notag hline rm bf it cal sf tt mathstrut relax", ""),
    **_each("small large Large footnotesize scriptsize tiny noindent centering protect xspace", ""),
    **_each("texttt textsf textup textmd textnormal mbox hbox fbox boxed alert mathbf mathit mathsf", "{", "{0}"),
    **_each("mathtt boldsymbol bm", "{", "{0}"),
    **_each("operatorname", "*{", f"{APART}{{1}}{APART}"),
    **_each("href foreignlanguage scalebox rotatebox raisebox", "[{[[{", "{4}"),
    **_each("makebox framebox", "[[{", "{2}"),
    **_each("parbox", "[[[{{", " {4} "),
    **_each("multicolumn multirow resizebox", "*[{{{", "{4}"),
    **_each("frac dfrac tfrac cfrac nicefrac sfrac", "{{", lambda *parts: APART + fraction(*parts) + APART),
    **_each("binom dbinom tbinom", "{{", f"{APART}C({{0}}, {{1}})"),
    **_each("sqrt", "[{", lambda *parts: APART + root(*parts) + APART),
    **_each("overset stackrel", "{{", lambda above, sign: f"{sign}^{grouped(above)}{APART}"),
    **_each("underset", "{{", lambda below, sign: f"{sign}_{grouped(below)}{APART}"),
    **_each("xrightarrow", "[{", lambda below, above: f" → ({f'{above} {below}'.strip()}) "),
    **_each("xleftarrow", "[{", lambda below, above: f" ← ({f'{above} {below}'.strip()}) "),
    **{name: ("", APART + name + APART) for name in ("sin", "cos", "tan", "cot", "log", "ln", "exp", "lim")},
    **_each("pmod", "{", " (mod {0})"),
    **_each("lessonscript", "{", lambda script: grouped(script.replace(APART, "")) + APART),
    **_each("SI qty", "[{[{", lambda _, number, sign, unit: f"{sign}{number} {_unit(unit)}"),
    **_each("SIrange qtyrange", "[{{{", lambda _, low, high, unit: f"{low}–{high} {_unit(unit)}"),
    **_each("si unit num", "[{", lambda _, unit: _unit(unit)),
    **_each("ang", "[{", "{1}°"),
    **_pairs("ne=≠ triangle=△ gets=← implies=⇒ iff=⇔ degree=° land=∧ lor=∨ neg=¬ Box=□ colon=: No=№ slash=/"),
    **_pairs("lt=< gt=> textless=< textgreater=> LaTeX=LaTeX TeX=TeX bmod=mod"),
    # siunitx
    **_pairs("metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd newton=N joule=J"),
    **_pairs("watt=W volt=V ohm=Ω pascal=Pa hertz=Hz coulomb=C farad=F tesla=T henry=H weber=Wb litre=L liter=L"),
    **_pairs("hour=h minute=min tonne=t radian=rad electronvolt=eV celsius=°C degreeCelsius=°C percent=% decibel=dB"),
    **_pairs("pico=p nano=n micro=µ milli=m centi=c deci=d kilo=k mega=M giga=G per=/ squared=^2 cubed=^3"),
}
NUMBERED, LETTERED = ("enumerate", "questions"), ("choices", "oneparchoices", "checkboxes", "oneparcheckboxes")
UNREAD = ("tikzpicture", "pspicture", "picture", "circuitikz", "comment", "thebibliography")
# Environments whose arguments are all layout.
LAYOUTS = {
    **dict.fromkeys((*NUMBERED, "itemize", "description", "frame", "columns", "figure", "table", "parts"), "["),
    **dict.fromkeys(("tabular", "longtable", "array", "column", "multicols", "multicols*", "subfigure"), "[{"),
    **dict.fromkeys(("otherlanguage", "otherlanguage*", "spacing", "alignat", "alignat*"), "[{"),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary", "list", "CJK", "CJK*"), "{[{"),
    **dict.fromkeys(("wrapfigure", "wraptable"), "[{[{"),
    **dict.fromkeys((*LETTERED, "document", "center", "cases", "aligned", "gathered", "matrix", "vmatrix"), ""),
    "minipage": "[[[{",
}
