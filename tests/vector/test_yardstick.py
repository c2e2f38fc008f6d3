import pytest
from PIL import Image

from benchmarks.yardstick import case_of, vector_totals
from tests.vector.pdfs import AXES, line, pdf_of


def test_a_vector_reading_becomes_a_case_with_a_seeded_picture(tmp_path):
    file = tmp_path / "chart.pdf"
    file.write_bytes(pdf_of(AXES + "1 0 0 RG " + line([(1, 2), (5, 7), (9, 3)])))

    def size(seed):
        with Image.open(tmp_path / case_of(file, tmp_path, seed, True)["picture"]) as picture:
            return picture.size

    assert size(0) == size(0) != size(1)
    (series,) = case_of(file, tmp_path, 0, False)["panels"][0]["series"]
    assert series["name"] is None
    assert [y for _, y in series["points"]] == pytest.approx([2, 7, 3], abs=0.01)


def test_a_damaged_file_counts_as_an_error(tmp_path):
    file = tmp_path / "cut.pdf"
    file.write_bytes(b"%PDF-1.4\n")
    assert "error 100.0%" in vector_totals([case_of(file, tmp_path, 0, False)])
