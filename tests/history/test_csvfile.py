from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crg_ci.errors import UsageError
from crg_ci.history.csvfile import read_rows, read_runs, row_writer
from crg_ci.history.rows import Row
from tests.history.samples import HEADER, read_csv, row

CLEAN = (
    f'{HEADER}\nshop,abc,"Fix, again",2,12000,1500,1200,10.0,1.2,ok,\nshop,def,Lost,,,,,,,error,No parent\n'
)
ROWS = [
    Row("shop", "abc", "Fix, again", 2, 12000, 1500, 1200, 10.0, 1.2, "ok"),
    Row("shop", "def", "Lost", error="No parent"),
]


def read(tmp_path, text):
    path = tmp_path / "run.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_rows(path)


def save(path, rows):
    with row_writer(path) as write:
        for each in rows:
            write(each)
    return path


def with_semicolons(numbers):
    header = HEADER.replace(",", ";")
    return f"{header}\nshop;abc;Fix, again;2;{numbers};ok;\nshop;def;Lost;;;;;;;error;No parent\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,,\n"),
        "Token report,,\n\n" + CLEAN,
        CLEAN + HEADER,
        CLEAN.replace(HEADER, HEADER.replace("_", " ").title()).replace(",ok,", ", OK ,"),
        CLEAN.replace("12000,1500,1200", '"12,000","1,500","1,200"'),
        CLEAN.replace("12000,1500,1200", "12000.00,1500.00,1200.00"),
        "sep=;\n" + with_semicolons("12000;1500;1200;10;1,2"),
        with_semicolons("12.000;1.500;1.200;10;1,2"),
        with_semicolons("12\u00a0000;1\u202f500;1 200;10;1,2"),
        with_semicolons("12'000;1'500;1'200;10;1.2").replace(";", "\t"),
        "status,note,graph_tokens,standard_tokens,naive_tokens,changed_files,description,commit,repo,error\n"
        'ok,mine,1200,1500,12000,2,"Fix, again",abc,shop\nerror,,,,,,Lost,def,shop,No parent',
    ],
)
def test_a_spreadsheet_may_save_the_file_its_own_way(tmp_path, text):
    assert read(tmp_path, text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_semicolons("12.000;900;800;15;1"), "line 2, naive_tokens: '12.000' could be 12 or 12000"),
        (CLEAN.replace("1500", "1.5E+03"), "line 2, standard_tokens: '1.5E+03' is not a whole number"),
        (CLEAN.replace("1500", "15.5"), "line 2, standard_tokens: '15.5' is not a whole number"),
        (CLEAN.replace(",1200,", ",,"), "line 2, graph_tokens: '' is not a whole number"),
        (CLEAN.replace(",error,No", ",broken,No"), "line 3: the status 'broken'"),
        (CLEAN.replace("10.0,1.2", "10,0,1,2"), "line 2: 13 cells stand under 11 columns"),
        (CLEAN.replace('again"', "again"), "not valid CSV"),
        (CLEAN.replace("graph_tokens", "other"), "line 1: the header lacks graph_tokens"),
        (CLEAN.replace("description", "Status"), "two status columns"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        (f"{HEADER},path_tokens\nshop,a,,1,9,9,9,1,1,ok,,[1]", "line 2: path_tokens is not"),
        ("", "has no header"),
    ],
)
def test_a_doubtful_file_is_refused_by_line_and_value(tmp_path, text, message):
    with pytest.raises(UsageError) as error:
        read(tmp_path, text)
    assert message in str(error.value)


def test_rows_come_back_as_they_were_written(tmp_path):
    date = datetime(2024, 2, 1, 9, 30, tzinfo=UTC)
    rows = [
        row(9000, 600, date=date, tokenizer="approx", added_files=1, existing_naive_tokens=40, breakages=0),
        row(9, 8, graph_tokens_unfolded=8, graph_tokens_folded=5, path_tokens=(('a,"é\udcff\n.py', 7),)),
        Row("shop", "a1", "Lock", status="empty", added_files=0, warnings=0),
        ROWS[1],
    ]
    path = save(tmp_path / "run.csv", rows)
    assert path.read_text().startswith(HEADER + ",")
    assert read_rows(path) == rows
    assert [cells["naive_to_graph_ratio"] for cells in read_csv(path)] == ["15.0", "1.1", "", ""]


def test_the_paths_of_a_huge_commit_fit_a_spreadsheets_cell(tmp_path):
    paths = tuple((f"packages/number-{n}/*.py", 9000 - n) for n in range(9000))
    path = save(tmp_path / "run.csv", [row(10, 1, path_tokens=paths)])
    assert len(read_csv(path)[0]["path_tokens"]) < 32_767
    assert read_rows(path)[0].path_tokens[:500] == paths[:500]


@pytest.mark.parametrize("subject", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "1.10", "3/4", "'=1"])
def test_a_subject_stays_text_in_a_spreadsheet(tmp_path, subject):
    path = save(tmp_path / "run.csv", [row(10, 1, description=subject)])
    assert read_csv(path)[0]["description"] == f"'{subject}"


@given(st.text("=+-@'\",; 1.aé").map(str.strip))
def test_any_subject_survives_the_round_trip(tmp_path, subject):
    path = save(tmp_path / "run.csv", [row(10, 1, description=subject)])
    assert read_rows(path)[0].description == subject


def test_a_commit_in_two_files_counts_once_and_an_error_never_wins(tmp_path):
    first = [row(10, 1, commit="a"), row(20, 1, commit="b")]
    second = [
        Row("shop", "a", "", error="Shallow"),
        row(30, 1, commit="b"),
        row(40, 1, commit="b", repo="fork"),
    ]
    paths = [save(tmp_path / "1.csv", first), save(tmp_path / "2.csv", second)]
    assert read_runs(paths) == ([first[0], *second[1:]], 2)


@pytest.mark.parametrize(
    ("text", "date"), [("2024-02-01T15:00:00+05:30", "2024-02-01T09:30:00Z"), ("01/02/2024 09:30", "")]
)
def test_a_date_is_kept_in_utc_or_not_at_all(tmp_path, text, date):
    rows = read(tmp_path, f"{HEADER},date\nshop,a,,1,9,9,9,1,1,ok,,{text}\n")
    assert read_csv(save(tmp_path / "again.csv", rows))[0]["date"] == date
