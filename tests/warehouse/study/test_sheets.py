import pytest

from warehouse.errors import StudyError
from warehouse.study.sheets import read_sheet


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        sheet = read_sheet(path, ["row_id", "x"], ["row_id", "x", "note"], ["x"])
        return [(row.cells["row_id"], sheet.number(row, "x")) for row in sheet.rows]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "row_id,x\né,-0.5\nb,1234.5\n",
        "\ufeffrow_id,x\r\né,-0.5\r\nb,1234.5",
        "row_id,x\ré,-0.5\rb,1234.5\r",
        "sep=;\nrow_id;x\né;-0,5\nb;1.234,5\n",
        "Row ID\tX\né\t−0.5\nb\t1,234.5\n",
        'My "title, x,,\n\nrow_id,x,,\n,,,\né,-.5,,\n\nb,1.2345E+03,,\n',
        '"x", "row_id"\n"-0,5", "é"\n"1\u00a0234,5", b \n',
        "row_id,x,note\né,-0.5\nrow_id,x,note\nb,$1234.50\n",
        "row_id;x;note\r\né;-0,5;€\r\nb;1234,5;\r\n".encode("cp1252"),
        "row_id\tx\r\né\t-0.5\r\nb\t1234.5\r\n".encode("utf-16"),
        '"","row_id","x"\n"1","é",-0.5\n"2","b",1234.5\n',
        ",row_id,x\n0,é,-0.5\n1,b,1234.5\n",
        "```csv\nrow_id,x\né,-0.5\nb,1234.5\n```\n",
    ],
)
def test_every_saved_form_reads_the_same(read, text):
    assert read(text) == [("é", -0.5), ("b", 1234.5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("row_id,x\na,1.234", 1.234),
        ("row_id;x\na;1.234\nb;0,5", 1234),
        ("row_id;x\na;1,234\nb;0,5", 1.234),
        ("row_id;x\na;1.234\nb;0.5", 1.234),
        ('row_id,x\na,"1,234"\nb,0.5', 1234),
        ("row_id;x\na;0,123", 0.123),
        ("row_id,x\na,N/A", None),
    ],
)
def test_other_numbers_in_the_file_settle_the_decimal_mark(read, text, expected):
    assert read(text)[0][1] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row_id;x\n\na;1,234", "line 3: x is '1,234', which is ambiguous"),
        ("row_id;x\na;1.234\nb;0,5\nc;0.5", "line 2: .*ambiguous"),
        ("row_id,x\na,1$5", "line 2: .*plain number"),
        ("row_id,x\na,5%", "line 2: .*plain number"),
        ("row_id,x\na,1e999", "line 2: .*plain number"),
        ("row_id,x\na,1,5", "line 2: a cell has no column name"),
        ("row_id,x,note\nb,1,\na,1,5,", "line 3: a cell has no column name"),
        ('row_id,x\n"a,1\nb,2', "line 2: .*Close each quote"),
        ("row_id,x,nots\n", "line 1: unknown column 'nots'. Did you mean note"),
        ("row_id,x,X\n", "appears twice"),
        ("title\nrow_id,y\n", "line 2: the header lacks x"),
        ("", "the header lacks row_id, x"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_place(read, text, message):
    with pytest.raises(StudyError, match=f"sheet.csv.*{message}"):
        read(text)
