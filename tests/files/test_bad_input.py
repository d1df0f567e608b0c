import struct

import pytest

from gd_lab.errors import InputError
from gd_lab.files import select
from tests.files.samples import (
    CLEAN,
    ROWS,
    biff2,
    ods,
    record,
    table_of,
    unzipped,
    xls,
    xlsx,
    zipped,
)


def locked_xls():
    """The record that asks for a password, over another of the same length."""
    file = xls(Data=ROWS)
    return file.replace(record(0x42, struct.pack("<H", 1200)), record(0x2F, bytes(2)), 1)


def compound(stream):
    """An Office container whose one stream has another name than a workbook's."""
    file = bytearray(xls(Data=ROWS))
    at = file.index("Workbook".encode("utf-16-le"))
    struct.pack_into("<64sH", file, at, stream.encode("utf-16-le"), 2 * len(stream) + 2)
    return bytes(file)


def changed(workbook, member, content):
    return zipped(unzipped(workbook) | {member: content})


BAD = {
    "nothing": (b"", "is empty"),
    "white space": (b"\xef\xbb\xbf \r\n\r\n", "is empty"),
    "png": (b"\x89PNG\r\n\x1a\n" + bytes(40), "a picture"),
    "jpeg": (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "a picture"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n2 0 obj\n3 0 obj\n", "a PDF"),
    "gzip": (b"\x1f\x8b\x08\0", "compressed archive"),
    "zipped csv": (zipped({"data.csv": CLEAN}), "Unpack it"),
    "word": (compound("WordDocument"), "not a workbook"),
    "web page": (b"<!DOCTYPE html>\n<p>1 2</p>\n", "web page"),
    "json": (b'[{"x": 1, "y": 2},\n{"x": 2, "y": 4}]', "JSON"),
    "binary": (bytes(range(256)) * 4, "No table of numbers"),
    "cut xlsx": (xlsx(Data=ROWS)[:-200], "damaged"),
    "cut xls": (xls(Data=ROWS)[:900], "damaged"),
    "cut ods": (ods(Data=ROWS)[:-50], "damaged"),
    "cut excel 2": (biff2(ROWS)[:-10], "damaged"),
    "broken sheet": (changed(xlsx(Data=ROWS), "xl/worksheets/sheet1.xml", "<a><b"), "damaged"),
    "locked xlsx": (compound("EncryptedPackage"), "password"),
    "locked xls": (locked_xls(), "password"),
    "locked ods": (
        changed(ods(Data=ROWS), "META-INF/manifest.xml", "<manifest:encryption-data/>"),
        "password",
    ),
    "empty workbook": (xlsx(Data=[]), "No table of numbers"),
    "words": (b"name,town\nAnn,Oslo\nBo,Graz\n", "No table of numbers"),
    "header alone": (b"x,y\n", "No table of numbers"),
    "one column": (b"x\n1\n2\n3\n", "two numbers"),
    "one column of numbers": (b"name,age\nAnn,20\nBo,21\n", "only numbers here are in “age”"),
    "one row": (b"x,y\n1,2\n", "Only one row"),
    "no whole row": (b"x,y\n1,NA\nNA,2\n3,NA\nNA,4\n", "No row"),
    "constant x": (b"x,y\n3,1\n3,2\n3,5\n", "“x” is constant"),
}


@pytest.mark.parametrize(("file", "cause"), BAD.values(), ids=BAD)
def test_a_bad_file_is_refused_with_its_cause(file, cause):
    with pytest.raises(InputError, match=cause):
        select(table_of(file))


def test_an_unknown_column_lists_the_real_ones():
    with pytest.raises(InputError, match=r"no column “age”. The columns are “hours”, “score”"):
        select(table_of(CLEAN), ["age"], "score")


def test_a_column_of_text_is_refused_with_an_example():
    with pytest.raises(InputError, match=r"“who” holds text, such as “Ann”.* are “x”, “y”"):
        select(table_of("who,x,y\nAnn,1,2\nBo,2,5\n"), ["who"], "y")


def test_a_text_file_has_no_sheets():
    with pytest.raises(InputError, match="has no sheets"):
        table_of(CLEAN, "Data")
