"""The same rows in each kind of spreadsheet."""

import csv
import io
import struct
from xml.sax.saxutils import escape

import openpyxl

from tests.documents import zipped


def delimited(rows, separator=",", encoding="utf-8"):
    csv.writer(file := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue().encode(encoding)


def xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    for sheet, lines in [(book.active, rows), *((book.create_sheet(name), v) for name, v in other_sheets.items())]:
        for line in lines:
            sheet.append(line)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    """A value in a tuple is merged with the None below it."""

    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, tuple):
            return cell(*value).replace(" ", ' table:number-rows-spanned="2" ', 1)
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Sheet1">{body}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def xls(rows):
    """Excel 97: a BIFF8 stream in a compound file of one allocation sector and one directory sector."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start(kind):
        return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 0, 0, 0))

    def book(offset):
        return start(5) + record(0x85, struct.pack("<IHBB", offset, 0, 6, 0) + b"Sheet1") + record(0xA)

    def cell(row, column, value):
        if isinstance(value, int):
            return record(0x203, struct.pack("<HHHd", row, column, 0, value))
        return record(0x204, struct.pack("<HHHHB", row, column, 0, len(value), 1) + value.encode("utf-16-le"))

    def entry(name, kind, child, first, size):
        head = struct.pack("<64sHBBiii", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child)
        return head.ljust(116, b"\0") + struct.pack("<iQ", first, size)

    cells = b"".join(cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value != "")
    stream = (book(len(book(0))) + start(0x10) + cells + record(0xA)).ljust(16 * 512, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + struct.pack("<5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10i", 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    chain = struct.pack("<18i", -3, -2, *range(3, 18), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(stream))
    return header.ljust(512, b"\xff") + chain.ljust(512, b"\xff") + folder.ljust(512, b"\0") + stream
