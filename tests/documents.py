"""Small documents of each format, made on the spot."""

import io
import zipfile
from html import escape

import docx
import openpyxl
import pptx


def _saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word(text):
    document = docx.Document()
    for line in text.split("\n"):
        document.add_paragraph(line)
    return _saved(document)


def slides(text):
    deck = pptx.Presentation()
    for line in text.split("\n"):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = line
    return _saved(deck)


def sheet(text):
    book = openpyxl.Workbook()
    for line in text.split("\n"):
        book.active.append([line])
    return _saved(book)


def _paragraphs(text, tag):
    return "".join(f"<{tag}>{escape(line)}</{tag}>" for line in text.split("\n"))


def opendocument(text, manifest_entry=""):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:text="{space}:text:1.0"><office:body>'
        f"<office:text>{_paragraphs(text, 'text:p')}</office:text></office:body></office:document-content>"
    )
    manifest = f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0">{manifest_entry}</manifest:manifest>'
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": manifest})


def encrypted():
    entry = '<manifest:file-entry manifest:full-path="content.xml"><manifest:encryption-data/></manifest:file-entry>'
    return opendocument("x", entry)


def rtf(text):
    signed = (ord(character) - 65536 * (ord(character) > 32767) for character in text)
    return ("{\\rtf1\\ansi " + "".join("\\par " if code == 10 else f"\\u{code}?" for code in signed) + "}").encode()


def html(text):
    head = "<head><style>p { color: red }</style><script>var hidden = 1</script></head>"
    return f'<html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{_paragraphs(text, "p")}</body></html>'.encode()


def epub(text):
    container = '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest><item id="a" href="a.xhtml" '
        'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>'
    )
    members = {"META-INF/container.xml": container, "book.opf": package, "a.xhtml": html(text)}
    return zipped({"mimetype": "application/epub+zip", **members})


def pdf(*pages):
    """A page is ASCII text, or None for a scan."""
    picture = "<< /Subtype /Image /Width 900 /Height 900 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 810000 >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"{picture}\nstream\n{'x' * 810_000}\nendstream" if None in pages else "null",
    ]
    for page in pages:
        if page is None:
            uses, drawing = "/XObject << /I 4 0 R >>", "q 2000 0 0 800 0 0 cm /I Do Q"
        else:
            lines = (line.replace("(", r"\(").replace(")", r"\)") for line in page.split("\n"))
            uses, drawing = (
                "/Font << /F 3 0 R >>",
                f"BT /F 10 Tf 14 TL 20 760 Td {''.join(f'({x}) Tj T* ' for x in lines)}ET",
            )
        box = "/Type /Page /Parent 2 0 R /MediaBox [0 0 2000 800]"
        objects.append(f"<< {box} /Resources << {uses} >> /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    ending = (
        f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}"
    )
    return f"{body}{ending}\n%%EOF\n".encode()
