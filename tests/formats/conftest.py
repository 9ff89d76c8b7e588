import io
import re
import zipfile

import pytest

from kanwu import formats
from kanwu.text.edit import Edit

TYPOS = {
    "公圆": "公园",
    "门们": "们",
    "高心": "高兴",
    "因该": "应该",
    "喜看": "喜欢看",
    "步散": "散步",
}
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SCHEMAS = "http://schemas.openxmlformats.org/package/2006"
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{RELATIONS}" xmlns:v="urn:schemas-microsoft-com:vml"'
    ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


@pytest.fixture(scope="session")
def find():
    """A stand-in for the checker: the smallest edit for each of a few known typos."""

    def find(text, typos=TYPOS):
        edits = []
        for match in re.finditer("|".join(map(re.escape, typos)), text):
            start, old, new = match.start(), match[0], typos[match[0]]
            while old and new and old[0] == new[0]:
                start, old, new = start + 1, old[1:], new[1:]
            while old and new and old[-1] == new[-1]:
                old, new = old[:-1], new[:-1]
            message = f"“{match[0]}”应为“{typos[match[0]]}”"
            edits.append(Edit(start, start + len(old), old, new, "spelling", 1, "typo", message))
        return edits

    return find


@pytest.fixture(scope="session")
def fix(find):
    """Corrects a file, given as bytes or as text."""

    def fix(name, source, typos=TYPOS, *, tracked=False, **options):
        document = formats.read(
            source.encode() if isinstance(source, str) else source, name, **options
        )
        data = document.corrected(document.findings(find(document.text, typos)), tracked=tracked)
        return data.decode() if isinstance(source, str) else data

    return fix


@pytest.fixture(scope="session")
def docx():
    """Makes a Word file of a body, and of other parts given by their kind."""
    roots = {"header": "hdr", "footer": "ftr"}

    def docx(body, **parts):
        def relationships(targets):
            rows = "".join(
                f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
                for kind, target in targets.items()
            )
            return f'<Relationships xmlns="{SCHEMAS}/relationships">{rows}</Relationships>'

        overrides = "".join(
            f'<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-'
            f'officedocument.wordprocessingml.{kind}+xml"/>'
            for name, kind in [("document", "document.main"), *zip(parts, parts, strict=True)]
        )
        files = {
            "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/content-types"><Default Extension='
            '"rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{overrides}</Types>",
            "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relationships({kind: f"{kind}.xml" for kind in parts}),
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        }
        for kind, xml in parts.items():
            root = roots.get(kind, kind)
            files[f"word/{kind}.xml"] = f"<w:{root} {NAMESPACES}>{xml}</w:{root}>"
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return output.getvalue()

    return docx


@pytest.fixture(scope="session")
def pdf():
    """Makes a PDF of pages, each a list of lines."""

    def pdf(*pages):
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {len(pages)}"
            f"/Kids[{' '.join(f'{4 + 2 * at} 0 R' for at in range(len(pages)))}]>>",
            "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H"
            "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
            "/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>",
        ]
        for lines in pages:
            shown = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj T*" for line in lines)
            stream = f"BT /F 12 Tf 20 TL 50 800 Td {shown} ET"
            objects += [
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
                f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
            ]
        body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()

    return pdf
