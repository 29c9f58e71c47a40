from materials.parsing.recognition.lines import Line, text_of


def lines_of(*rows):
    """Each row's pieces share a width of 1,000 pixels."""
    return [
        Line(
            text, 1, column * 1000 / len(row), 20 * number, (column + 0.9) * 1000 / len(row), 20 * number + 15
        )
        for number, row in enumerate(rows)
        for column, text in enumerate(row)
    ]


def test_columns_of_prose_are_read_one_after_the_other():
    columns = [
        [f"line {n} of the {side} column of prose" for n in range(5)] for side in ("left", "middle", "right")
    ]
    text = text_of(lines_of(["Heading"], *zip(*columns, strict=True)))
    assert text.splitlines() == ["Heading", *columns[0], *columns[1], *columns[2]]


def test_a_table_is_read_across():
    assert text_of(lines_of(*[["Rent", "950"]] * 5)) == "\n".join(["Rent 950"] * 5)
