"""Small Word, PDF and picture files, made on the spot."""

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont


def write_pdf(path, pages, size=(612, 792), font_size=11, rules=()):
    """`pages` are lists of (left, top, text), in points from the top left corner.

    `rules` are (left, top, length), and are drawn on every page.
    """
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for number, page in enumerate(pages):
        drawing = "\n".join(
            f"BT /F {font_size} Tf {left} {size[1] - top} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET"
            for left, top, text in page
        )
        drawing += "".join(f"\n{left} {size[1] - top} {length} 0.5 re f" for left, top, length in rules)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}] /Contents {5 + 2 * number} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    trailer = f"trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    path.write_bytes(f"{body}xref\n0 {count}\n{index}{trailer}".encode())
    return path


def column(left, lines, top=110, step=15):
    return [(left, top + step * row, text) for row, text in enumerate(lines) if text]


def write_word(path, paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(path)
    return path


def add_list(document, list_id, levels, start=1):
    """Define an automatic list. `levels` are (format, pattern), such as ("decimal", "%1.")."""
    definition = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{1 if n else start}"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for n, (style, pattern) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0,
        parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{list_id}">{definition}</w:abstractNum>'),
    )
    numbering.append(
        parse_xml(f'<w:num {nsdecls("w")} w:numId="{list_id}"><w:abstractNumId w:val="{list_id}"/></w:num>')
    )


def add_listed(parent, text, list_id, level=0):
    paragraph = parent.add_paragraph(text)
    numbered = f'<w:numPr {nsdecls("w")}><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    paragraph._p.get_or_add_pPr().append(parse_xml(numbered))
    return paragraph


def picture_of(lines):
    image = Image.new("RGB", (760, 30 + 50 * len(lines)), "white")
    for row, text in enumerate(lines):
        ImageDraw.Draw(image).text((20, 20 + 50 * row), text, fill="black", font=ImageFont.load_default(28))
    return image
