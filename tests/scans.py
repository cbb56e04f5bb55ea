"""Printed pages, and what scanners and phones do to them."""

import io
import re

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont

# It has Latin, Cyrillic and both kinds of Chinese; tests/install-servers.sh installs it.
FONT = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
_WORD = re.compile(r"[\u2e80-\u9fff][，。、；：？！”）]*|[^\s\u2e80-\u9fff]+ *")


def _wrapped(text, font, width):
    for paragraph in text.split("\n"):
        line = ""
        for word in _WORD.findall(paragraph):
            if line and font.getlength(line + word) > width:
                yield line
                line = ""
            line += word
        yield line


def page(text, font=FONT, columns=1, width=1654, least_height=0):
    """11-point type at 200 dots an inch, on paper as wide as A4."""
    face, margin, step = ImageFont.truetype(font, 30), 100, 46
    column = (width - margin) // columns
    lines = list(_wrapped(text, face, column - margin))
    rows = -(-len(lines) // columns)
    paper = Image.new("L", (width, max(least_height, rows * step + 2 * margin)), 255)
    for number, line in enumerate(lines):
        ImageDraw.Draw(paper).text((margin + number // rows * column, margin + number % rows * step), line, 20, face)
    return paper


def turned(paper, degrees):
    return paper.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def blurred(paper):
    return paper.filter(ImageFilter.GaussianBlur(1.6))


def shrunk(paper):
    """As a screenshot, or a scan at 96 dots an inch."""
    return paper.resize((int(paper.width * 0.48), int(paper.height * 0.48)), Image.Resampling.LANCZOS)


def photographed(paper):
    """On a dark desk, askew and in perspective, with a shadow across it and a sensor's noise."""
    width, height = paper.size
    corners = (-90, -40, -30, height + 110, width + 110, height + 50, width + 90, -100)
    size = (width * 3 // 2, height * 3 // 2)
    shot = paper.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=70)
    down, across = np.mgrid[: size[1], : size[0]] / size[0]
    light = 0.88 - 0.2 * down - 0.2 * (1 + np.tanh((across + down / 3 - 0.7) * 40))
    noise = np.random.default_rng(0).normal(0, 5, light.shape)
    grey = np.asarray(shot.filter(ImageFilter.GaussianBlur(1.2))) * light + noise
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8)).convert("RGB")


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def held_sideways(picture):
    """A JPEG whose EXIF says how to turn it."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(picture.rotate(90, expand=True), "JPEG", exif=exif)


def pdf(*papers):
    return saved(papers[0], "PDF", save_all=True, append_images=papers[1:], resolution=200)
