"""One small table, and the means to write it and others in each format."""

import datetime
import io
import struct
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt

from gd_lab.files import read, select

POINTS = [(2, 51.5), (3.5, 58), (5, 64.25), (7.5, 80), (9, 88.5)]
ROWS = [("hours", "score"), *POINTS]


def body(line="{x},{y}", mark="."):
    """The points as text, a line each. `{i}` counts from 0, `{n}` from 1, and `{who}` is a name."""
    names = ["Ann", "Bo Li", "Cy", "Di van Dam", "Ed"]
    return "".join(
        line.format(i=i, n=i + 1, who=names[i], x=_marked(x, mark), y=_marked(y, mark)) + "\n"
        for i, (x, y) in enumerate(POINTS)
    )


def _marked(number, mark):
    return str(number).replace(".", mark)


CLEAN = "hours,score\n" + body()


def each(**files):
    return pytest.mark.parametrize("file", files.values(), ids=files)


def table_of(file, sheet=None, **settings):
    return read(file.encode() if isinstance(file, str) else file, sheet, **settings)


def points(file, x="hours", y="score", **settings):
    chosen = select(table_of(file), [x], y, **settings)
    return list(zip(chosen.x[:, 0].tolist(), chosen.y.tolist(), strict=True))


def names(file):
    return [column.name for column in table_of(file).columns]


def days(text):
    since = datetime.datetime.fromisoformat(text) - datetime.datetime(1970, 1, 1)
    return since / datetime.timedelta(days=1)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx_book(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def xlsx(**sheets):
    return saved(xlsx_book(**sheets))


def xls(**sheets):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if cell is not None:
                    sheet.write(r, c, cell, *[dated] * isinstance(cell, datetime.date))
    return saved(book)


def ods(**sheets):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        typed = 'office:value-type="string"'
        if isinstance(value, datetime.date):
            typed = f'office:value-type="date" office:date-value="{value.isoformat()}"'
        elif not isinstance(value, str):
            typed = f'office:value-type="float" office:value="{value!r}"'
        return f"<table:table-cell {typed}><text:p>{escape(str(value))}</text:p></table:table-cell>"

    def row(cells):
        return f"<table:table-row>{''.join(map(cell, cells or [None]))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{tables}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def record(kind, content=b""):
    return struct.pack("<2H", kind, len(content)) + content


def biff2(rows):
    """A worksheet as Excel 2 wrote it: a bare stream of records."""
    stream = record(0x09, struct.pack("<2H", 2, 0x10))
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            place = struct.pack("<2H3x", r, c)
            if isinstance(cell, str):
                stream += record(0x04, place + bytes([len(cell)]) + cell.encode("cp1252"))
            else:
                stream += record(0x03, place + struct.pack("<d", cell))
    return stream + record(0x0A)
