"""Text that anydoc alone would lose, and the refusals of old Office files."""

import io
import struct
import zipfile
from contextlib import suppress
from email.message import EmailMessage

import docx
import pptx
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import UnreadableError
from lessontag.reading.asides import text_boxes
from lessontag.reading.equations import with_equations
from lessontag.reading.formats import read_document

PINYIN = r'EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(chūn),春)'
FREE, END = 0xFFFFFFFF, 0xFFFFFFFE


def text(data):
    return read_document(data, "download").text


def run(words):
    return f"<w:r><w:t>{words}</w:t></w:r>"


def field(*code):
    runs = "".join(f"<w:r><w:instrText>{each}</w:instrText></w:r>" for each in code)
    return f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{runs}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def word(body, part=b""):
    spaces = 'xmlns:w="{0}wordprocessingml/2006/main" xmlns:r="{0}officeDocument/2006/relationships"'
    spaces = spaces.format("http://schemas.openxmlformats.org/") + ' xmlns:v="urn:schemas-microsoft-com:vml"'
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(
            "_rels/.rels", links.format(f'<Relationship Id="a" Type="{kind}" Target="word/document.xml"/>')
        )
        archive.writestr("word/document.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/_rels/document.xml.rels", links.format('<Relationship Target="part.dat" Id="part"/>'))
        archive.writestr("word/part.dat", part)
    return file.getvalue()


def compound(streams, unused=FREE):
    """Each stream takes eight sectors, after one for the table of sectors and one for the names."""

    def entry(name, kind, right, child, start, size):
        label = struct.pack("<64sHBB", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1)
        return label + struct.pack("<III36xIQ", FREE, right, child, start, size)

    table, names = [0xFFFFFFFD, END], entry("Root Entry", 5, FREE, 1, END, 0)
    for number, name in enumerate(streams, 1):
        names += entry(name, 2, number + 1 if number < len(streams) else FREE, FREE, len(table), 4096)
        table += [*range(len(table) + 1, len(table) + 8), END]
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x8I", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, END, 0, END, 0
    )
    head += struct.pack("<109I", 0, *[FREE] * 108) + struct.pack("<128I", *table, *[unused] * (128 - len(table)))
    names += struct.pack("<68x3I48x", FREE, FREE, FREE) * (3 - len(streams))
    return head + names + b"".join(each.ljust(4096, b"\0") for each in streams.values())


def old_word(words, unused=FREE):
    head = bytearray(2048)
    struct.pack_into("<HH", head, 0, 0xA5EC, 0xC1)
    struct.pack_into("<I", head, 0x4C, len(words))
    struct.pack_into("<II", head, 0x1A2, 0, 21)
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(words), 0, len(head), 0)
    return compound({"0Table": pieces, "WordDocument": bytes(head) + words.encode("utf-16-le")}, unused)


@pytest.mark.parametrize(
    "spring",
    [
        f"<w:r><w:ruby><w:rubyPr></w:rubyPr><w:rt>{run('chūn')}</w:rt><w:rubyBase>{run('春')}</w:rubyBase></w:ruby></w:r>",
        field(PINYIN[:30], PINYIN[30:]),
    ],
    ids=["ruby", "field"],
)
def test_pinyin_goes_and_its_characters_stay(spring):
    assert text(word(f"<w:p>{run('立')}{spring}{spring}{run('天')}</w:p>")) == "立春春天"


def test_pinyin_and_fractions_in_the_older_formats():
    assert text(old_word(f"立\x13{PINYIN}\x15天 \x13 eq \\f(1,2)\x15\r")) == "立春天 1/2"
    code = "".join(f"\\u{ord(each)}?" if ord(each) > 127 else each for each in PINYIN.replace("\\", "\\\\"))
    assert text(rb"{\rtf1 a{\field{\*\fldinst {\f0 %s}}{\fldrslt}}b\par}" % code.encode()) == "a春b"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (r"eq \f(a+1,\r(2))", "(a+1)/√2"),
        (r"EQ \F(1,5;2(x+1))", "1,5/(2(x+1))"),
        (r"eq \r(3,x)+y\s\up6(2)", "x^(1/3)+y^2"),
        (r"eq \b\lc\{(\a\al(x=1,y=2))", "x=1 y=2"),
    ],
)
def test_a_field_s_formula_is_one_line(code, expected):
    assert text(word(f"<w:p>{field(code)}</w:p>")) == expected


@given(st.text("\\fros(),; 1*", max_size=30))
def test_any_field_leaves_the_words_around_it(code):
    line = with_equations(f"one `eq \\{code}` two")
    assert (line[:4], line[-4:]) == ("one ", " two")


def test_controlled_rows_text_boxes_and_symbols():
    row = f"<w:tr><w:tc><w:p>{run('mass')}</w:p></w:tc><w:tc><w:p>{run('kg')}</w:p></w:tc></w:tr>"
    table = f"<w:tbl><w:sdt><w:sdtPr><w:id/></w:sdtPr><w:sdtContent>{row}</w:sdtContent></w:sdt></w:tbl>"
    box = f"<w:txbxContent><w:p>{run('Note')}</w:p></w:txbxContent>"
    box = f"<w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict>"
    signs = '<w:sym w:font="Symbol" w:char="F061"/><w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F0B4"/>'
    assert text(word(f"{table}<w:p><w:r>{box}</w:r></w:p><w:p><w:r>{signs}</w:r></w:p>")) == "mass\tkg\nNote\nα-×"


def test_an_imported_file_is_read_in_its_place():
    body = f'<w:p>{run("one")}</w:p><w:altChunk r:id="part"/><w:p>{run("two")}</w:p>'
    archive = EmailMessage()
    archive.add_related("<p>a &lt; b", "html")
    for part in (b"<p>a &lt; b", archive.as_bytes(), rb"{\rtf1 a < b}", word(f"<w:p>{run('a &lt; b')}</w:p>")):
        assert text(word(body, part)) == "one\na < b\ntwo"
    with pytest.raises(UnreadableError, match="too deeply nested"):
        text(word(body, word(body, word(body, word(body)))))


def test_a_page_header_is_read_only_when_it_is_all_there_is():
    assert text(rb"{\rtf1{\header Forces\par}}") == "Forces"
    assert text(rb"{\rtf1{\header School 5\par}{\b0\*\cs7 Forces}\par}") == "Forces"
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Forces"
    document.save(file := io.BytesIO())
    assert text(file.getvalue()) == "Forces"


def test_a_workbook_s_text_boxes():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Скорость")
        sheet.insert_textbox("B2", "Найдите путь\nи время")
    assert text(file.getvalue()) == "Скорость\n\nНайдите путь\nи время"
    records = [
        (0x1B6, struct.pack("<10xH6x", 4)),
        (0x3C, b"\0v "),
        (0x3C, b"\1" + "速度".encode("utf-16-le")),
        (0x3C, b"\0x"),
    ]
    book = b"".join(struct.pack("<HH", kind, len(body)) + body for kind, body in records)
    assert text_boxes(compound({"Workbook": book})).strip() == "v 速度"


def test_a_slide_s_grouped_shapes():
    deck = pptx.Presentation()
    group = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_group_shape().shapes.add_group_shape()
    group.shapes.add_textbox(0, 0, 9, 9).text = "Cells"
    deck.save(file := io.BytesIO())
    assert text(file.getvalue()) == "Cells"


def test_rubbish_after_the_table_of_sectors_is_no_damage():
    assert text(old_word("Forces\r", unused=7)) == "Forces"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (compound({"WordDocument": b"\xdc\xa5\x65\0"}), r"too old.*save it as \.docx"),
        (b"\xdb\xa5\x2d\0" + bytes(500), "too old"),
        (compound({"EncryptedPackage": b""}, unused=7), "encrypted"),
        (compound({"VisioDocument": b""}), "unsupported format"),
        (old_word("Forces\r")[:600], "damaged"),
    ],
    ids=["word 6", "word 2", "encrypted", "visio", "cut short"],
)
def test_a_compound_file_s_refusal_names_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        text(data)


@given(st.integers(4, 1500), st.binary(min_size=1, max_size=4))
def test_a_damaged_compound_file_gives_text_or_a_refusal(place, wrong):
    data = old_word(f"\x13{PINYIN}\x15\r")
    with suppress(UnreadableError):
        assert text(data[:place] + wrong + data[place + len(wrong) :])


def test_a_word_equation_reads_as_it_would_be_typed():
    space = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    parts = "<m:num><m:r><m:t>λ</m:t></m:r></m:num><m:den><m:r><m:t>a+1</m:t></m:r></m:den>"
    document = docx.Document()
    document.add_paragraph("Find ")._p.append(docx.oxml.parse_xml(f"<m:oMath {space}><m:f>{parts}</m:f></m:oMath>"))
    document.save(file := io.BytesIO())
    assert read_document(file.getvalue(), "a.docx").text == "Find λ/(a+1)"
