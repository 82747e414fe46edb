"""Files as people save them give the same table as a clean one, or a note, or a refusal."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
import xlwt

from core.exceptions import DataError
from core.tables import ReadOptions, read_table
from core.tables.url_options import migrate_column_types
from core.tables.workbook import list_sheet_names
from tests.helpers.app import sample_cases

WORDS = ["Äpfel", "süße Birne", "None", "Nuss, geröstet", 'die "Große"', "a;b"]


def read_text(text, **options):
    return read_table(text.encode(), "table.csv", ReadOptions(**options))


def get_notes(table):
    return {note.key: note.values for note in table.notes}


def generate_table(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(12, 60)
    frame = pd.DataFrame(
        {
            "Größe (cm)": rng.normal(0, 50, rows).round(2),
            "Preis": rng.uniform(100, 9e6, rows).round(2),
            "Stück": rng.integers(0, 900, rows),
            "Anteil": rng.uniform(0, 100, rows).round(1),
            "Sorte": rng.choice(WORDS, rows),
        }
    )
    frame.loc[rng.choice(rows, 2), "Anteil"] = np.nan
    return frame[rng.permutation(frame.columns)]


def write_random_dialect(frame, rng):
    separator, decimal = rng.choice(",;\t|"), rng.choice(".,")
    thousands = rng.choice(["", " ", "\u00a0", "'", "," if decimal == "." else "."])
    money, percent = rng.choice(["{}", "{} €", "${}", "£{}"]), rng.choice(["{}", "{}%", "{} %"])
    missing_marker, pad = rng.choice(["", "?", "NA", "-", "n/a", "#NV"]), rng.choice(["", " "])

    def format_cell(name, value):
        if pd.isna(value) or isinstance(value, str):
            return missing_marker if pd.isna(value) else value + pad
        number = f"{value:,}".translate({ord(","): thousands, ord("."): decimal})
        return {"Preis": money, "Anteil": percent}.get(name, "{}").format(number)

    rows = [
        [pad + name for name in frame],
        *([format_cell(*pair) for pair in row.items()] for row in frame.to_dict("records")),
    ]
    if rng.random() < 0.3:
        rows = [[str(i - 1) if i else "", *row] for i, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows = [["", *row[:3], "", *row[3:], ""] for row in rows]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(2, len(rows)), [])
    rows = rng.choice([[], [["Obst am Markt"]], [["Obst, 2024"], ["Quelle:", "Marktamt"], []]]) + rows
    rows += rng.choice([[], [[], ["Alle Preise ohne Gewähr"]], [["* geschätzt"], ["Stand: Mai"]]])
    if rng.random() < 0.5:
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(
        text, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n", "\r"]), quoting=quoting
    ).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", sample_cases(range(60), 3))
def test_random_dialect_round_trips(seed):
    frame = generate_table(seed)
    pd.testing.assert_frame_equal(
        read_table(write_random_dialect(frame, random.Random(seed)), "a.csv").frame, frame
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from the libraries that write the files
@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_workbook_round_trips_and_lists_sheets(extension):
    frame, other, file = (
        generate_table(1),
        pd.DataFrame({"a": [18.217, 1.5], "b": ["2,5", "3,5"]}),
        io.BytesIO(),
    )
    with pd.ExcelWriter(file, engine={"xlsx": "openpyxl", "ods": "odf"}[extension]) as book:
        frame.to_excel(book, sheet_name="Obst", startrow=2, startcol=1)
        other.to_excel(book, sheet_name="Mehr", index=False)
    table = read_table(file.getvalue(), f"Markt.{extension.upper()}")
    pd.testing.assert_frame_equal(table.frame, frame)
    assert (list_sheet_names(file.getvalue(), f"a.{extension}"), table.schema.header_lines) == (
        ("Obst", "Mehr"),
        (3,),
    )
    second = read_table(file.getvalue(), f"a.{extension}", ReadOptions(sheet="Mehr"))
    assert second.frame.to_dict("list") == {"a": [18.217, 1.5], "b": [2.5, 3.5]}


def test_xls_skips_empty_first_sheet():
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("empty")
    sheet = book.add_sheet("data")
    for (row, column), format_cell in np.ndenumerate(
        np.array([["x", "y"], [1.5, "a"], [2, "b"]], dtype=object)
    ):
        sheet.write(row, column, format_cell)
    book.save(file)
    assert read_table(file.getvalue(), "a.xls").frame.to_dict("list") == {"x": [1.5, 2], "y": ["a", "b"]}


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("1.5,a\n2.5,b\n3,a", {"column_1": [1.5, 2.5, 3], "column_2": ["a", "b", "a"]}, "no_header"),
        ("a,u\nb,u\na,v", {"column_1": ["a", "b", "a"], "column_2": ["u", "u", "v"]}, "no_header"),
        ("x,x, x \n1,2,3\n4,5,7", {"x": [1, 4], "x (2)": [2, 5], "x (3)": [3, 7]}, "renamed"),
        (
            "x,y\n1,Yes\n2,yes \n3,Yes\n4,None",
            {"x": [1, 2, 3, 4], "y": ["Yes"] * 3 + ["None"]},
            "letter_case",
        ),
        ("x;y\n18.217;1\n2.500;2", {"x": [18217, 2500], "y": [1, 2]}, "decimal_mark"),
        ("x,y\n18.217,1\n2.500,2", {"x": [18.217, 2.5], "y": [1, 2]}, "decimal_mark"),
        ("x;y\n18.217;1.5\n2.500;2", {"x": [18.217, 2.5], "y": [1.5, 2]}, None),
        ("x;y\n1.5;1\n2,5;2", {"x": [1.5, 2.5], "y": [1, 2]}, "mixed_marks"),
        ("x,y\ncm,kg\n1,2\n3,4\n5,6", {"x cm": [1, 3, 5], "y kg": [2, 4, 6]}, "joined_header"),
        ('"x" "y"\n"1" 5 2.5\n"2" 6 3.5\n"3" 7 1', {"x": [5, 6, 7], "y": [2.5, 3.5, 1]}, "index_column"),
        ("x   y\n 1   2.5\n10  3.5\n", {"x": [1, 10], "y": [2.5, 3.5]}, None),
        ("land,2019,2020\nA,1,2\nB,3,4", {"land": ["A", "B"], "2019": [1, 3], "2020": [2, 4]}, None),
        ("x,y\n1,2\n3,4\n5,6,7\n8,9", {"x": [1, 3, 8], "y": [2, 4, 9]}, "long_lines"),
        ("k,x\na,1\nb,2\nTotal,3", {"k": ["a", "b"], "x": [1, 2]}, "total"),
        ("k,x\na,1\nb,2\nTotal,9", {"k": ["a", "b", "Total"], "x": [1, 2, 9]}, "maybe_total"),
        ("sep=;\nx;y\n(1,5);−2\n1e3;+3", {"x": [-1.5, 1000], "y": [-2, 3]}, "titles"),
        ("x;y\n1;2,50-\n3;4", {"x": [1, 3], "y": [-2.5, 4]}, None),
        ("w,h\n60 kg,1.8 m\n71,175 cm", {"w": [60, 71], "h": ["1.8 m", "175 cm"]}, None),
        ("Taken on\n\nx y\n1 2\n3 4\n5 7", {"x": [1, 3, 5], "y": [2, 4, 7]}, "titles"),
        ("# one, two, three\nx,y\n1,2\n3,4\n5,7", {"x": [1, 3, 5], "y": [2, 4, 7]}, "titles"),
        ("n,1,2,all\na,5,6,7\nb,8,9,3", {"n": ["a", "b"], "1": [5, 8], "2": [6, 9], "all": [7, 3]}, None),
        (",2019,2020\nA,1,2\nB,3,4", {"column_1": ["A", "B"], "2019": [1, 3], "2020": [2, 4]}, "renamed"),
        ("g,x\nAA,1\nAa,2\naa,4", {"g": ["AA", "Aa", "aa"], "x": [1, 2, 4]}, None),
        ("rh,x\n+,1\n-,2\n+,4", {"rh": ["+", "-", "+"], "x": [1, 2, 4]}, None),
        ("el,x\nNa,1\nK,2\nCl,4", {"el": ["Na", "K", "Cl"], "x": [1, 2, 4]}, None),
        ("p,x\n12 %,1\n0.15,2\n30 %,4", {"p": [12, 15, 30], "x": [1, 2, 4]}, "bare_percent"),
        ("m,x\n01,1\n12,2\n07,4", {"m": ["01", "12", "07"], "x": [1, 2, 4]}, "leading_zero"),
        ("d,x\n01/02/2024,1\n03/02/2024,2", {"d": [0, 2], "x": [1, 2]}, "date_order"),
        ("d,x\n01/02/2024,1\n01/14/2024,2", {"d": [0, 12], "x": [1, 2]}, None),
        ("d;x\n28. Februar 2024;1\n1. März 2024;2", {"d": [0, 2], "x": [1, 2]}, None),
        ('d,x\n"Feb 28, 2023",1\n"Mar 1, 2023",2', {"d": [0, 1], "x": [1, 2]}, None),
        ("d,x\n2024-01-01 06:00,1\n2024-01-02T18:00:00,2", {"d": [0.25, 1.75], "x": [1, 2]}, None),
        ("d,x\n1/13/24 6:00 PM,1\n1/14/24 12:00 AM,2", {"d": [0.75, 1], "x": [1, 2]}, None),
        ("d,x\n2023-12,1\n2024-01,2", {"d": [0, 31], "x": [1, 2]}, None),
        ("t,x\n1:02:03,1\n0:00:59,2", {"t": [3723, 59], "x": [1, 2]}, None),
        ("id,x\n12345678901234567891,1\n7,2", {"id": ["12345678901234567891", "7"], "x": [1, 2]}, None),
        ("x,y\n-,kg\n1,2\n3,4\n5,7", {"x": [1, 3, 5], "y kg": [2, 4, 7]}, "joined_header"),
        ("```\nk,x\na,2\nb,4\n```", {"k": ["a", "b"], "x": [2, 4]}, "footer"),
        (
            "Anna,3+\nBen,1\nCem,2",
            {"column_1": ["Anna", "Ben", "Cem"], "column_2": ["3+", "1", "2"]},
            "no_header",
        ),
        ("x\ty\n1\t\t2\n3\t4\n5\t7", {"x": [1, 3, 5], "y": [2, 4, 7]}, None),
        ("t;x\n18.00.00;1\n19.00.00;2", {"t": ["18.00.00", "19.00.00"], "x": [1, 2]}, None),
        ("x\n1\n2\n", {"x": [1, 2]}, None),
        (
            "sky,play\nsun,no\nrain,no\nsun,yes",
            {"sky": ["sun", "rain", "sun"], "play": ["no", "no", "yes"]},
            None,
        ),
    ],
)
def test_text_gives_expected_table_and_note(text, expected, note):
    table = read_text(text)
    assert table.frame.to_dict("list") == expected
    assert note in get_notes(table) if note else not table.notes


def test_typo_is_missing_but_recurring_word_is_category():
    table = read_text(
        "x,kids\n"
        + "".join(
            f"{x},{kids}\n"
            for x, kids in zip([1, 2, "3o", *range(17)], ["0", "1", "2", "1", "3+"] * 4, strict=True)
        )
    )
    assert get_notes(table)["invalid_cells"] == {"lines": "4", "n": 1, "column": "x", "cell": "3o"}
    assert table.column_types == {"x": "number", "kids": "text"}


def test_sparse_row_is_kept():
    table = read_text("name,a,b,c\nu,1,2,3\nv,,,\nw,4,5,6\nx,7,,\n")
    assert list(table.frame["name"]) == ["u", "v", "w", "x"]


def test_dates_are_not_numbers():
    assert read_text("day;x\n01.02.2024;1\n13.02.2024;2").column_types["day"] == "date"


def test_options_override_every_inference():
    text = "1;2\n18.217;NA\n2.500;7\n3.500;8"
    table = read_text(
        text,
        header=1,
        decimal=".",
        columns=migrate_column_types(ReadOptions(), (2,), ()).columns,
        without=(4,),
    )
    assert table.frame.to_dict("list") == {"1": [18.217, 2.5], "2": ["NA", "7"]}
    assert len(read_text("x,y\n1,2", header=0).frame) == 2
    assert (
        read_table("é,y\n1,2".encode("cp850"), "a.txt", ReadOptions(encoding="cp850")).frame.columns[0] == "é"
    )


@pytest.mark.parametrize(
    ("raw", "name", "error_key"),
    [
        (b"", "a.csv", "empty_file"),
        (b"\n ;; \n", "a.csv", "empty_file"),
        (b"x,y\n", "a.csv", "no_rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a.csv", "not_text"),
        (b"x,y\n1,2", "a.xlsx", "not_a_workbook"),
        (b"x,y\n1,2\ninf,3\n4,5", "a.csv", "infinite"),
        (b"x,y\n1,2\n1e999,3\n4,5", "a.csv", "infinite"),
        (b'x,y\n1,a\n2,b\n3,"c\n4,d\n', "a.csv", "open_quote"),
    ],
)
def test_invalid_file_raises_specific_error(raw, name, error_key):
    with pytest.raises(DataError) as raised:
        read_table(raw, name)
    assert raised.value.key == error_key


def test_arff_header_is_never_inferred_and_repeated_commas_are_one():
    raw = b"@relation r\n@attribute group {Name,a,b}\n@attribute 0.91km {A,1,2}\n@data\nName,A\na,,1\nb,2\n"
    table = read_table(raw, "groups.arff")
    assert table.frame.to_dict("list") == {"group": ["Name", "a", "b"], "0.91km": ["A", "1", "2"]}
    assert not table.notes


def test_arff_declarations_leave_no_question():
    raw = b"@relation r\n@attribute dose REAL\n@attribute age integer\n@attribute sound {hid,hId}\n@data\n"
    table = read_table(raw + b"1.691,01,hid\n1.724,06,hId\n1.755,12,hid\n", "sounds.arff")
    assert table.frame.to_dict("list") == {
        "dose": [1.691, 1.724, 1.755],
        "age": [1, 6, 12],
        "sound": ["hid", "hId", "hid"],
    }
    assert not table.questions
