"""Whole lists, in the forms that people type them. The totals are worked out by hand."""

import io

import pytest
import xlsxwriter

from planner.builds.lists.reader import read_list
from tests.builds.lists.reading import lines_of, parts_of, totals_of

pytestmark = pytest.mark.usefixtures("starter")

# Each is two RTX 4070 of 12 GB and 96 GB of memory.
FORMS = {
    "bullets": "- 2x RTX 4070 ($550 each)\n- 96 GB DDR5\n- Total: $1,400",
    "labels": "GPU: RTX 4070 ×2\nRAM - 2x48GB\nOS: Debian 13",
    "value-below": "GPUs:\n2 x RTX 4070\n\nMemory\n96GB",
    "spec-line": "Ryzen 7 7700 | 96GB DDR5 | 2x4070",
    "sentence": "I run two 4070s with 96 GB of RAM, and it is quiet.",
    "title": "Dual 4070 build\nGPU: RTX 4070\nRAM: 96 GB",
    "count-below": "GPU: RTX 4070\nGPU count: 2\nVRAM: 24 GB\nRAM: 96 GB",
    "numbered": "## GPU 1\nRTX 4070\n## GPU 2\nRTX 4070\n## RAM\n96 GB",
    "links": "GPU 0: RTX 4070 (x8)\nGPU 1: RTX 4070 (x4)\nRAM: 96 GB",
    "bbcode": "[b]Video Card:[/b] [url=https://a.example]GeForce RTX 4070 12 GB[/url] (€550.00 @ "
    "Memory Shop)\n" * 2 + "[b]Memory:[/b] Acme 96 GB (2 x 48 GB) DDR5-5600 CL46 Memory",
    "reddit": "Type|Item|Price\n:----|:----|:----\n"
    + "**Video Card** | [RTX 4070](https://a.example/x_(y)) | $550.00 @ Shop\n" * 2
    + "**Memory** | [96 GB (2 x 48 GB)](https://a.example) |-\n | **Total** | **$1100**",
    "html": '<tr><td>GPU</td><td><a href="https://a.example">2x RTX 4070</a></td></tr>\n'
    "<tr><td>RAM</td><td>96 GB</td></tr>",
    "csv": 'Qty,Description,Unit price\n2,"RTX 4070, used",550\n2,48 GB DDR5,120\n,Total,1340',
    "csv-no-header": "Grafikkarte;RTX 4070;2;550,00\nArbeitsspeicher;96 GB;1;240,00",
    "cells": "Part\tQty\tPrice\nRTX 4070\t2\t550\n96GB (2x48GB) DDR5\t1\t240",
    "columns": "| CPU | RAM | GPU |\n|---|---|---|\n| Ryzen 7 7700 | 96 GB | 2× RTX 4070 |",
    "row-like-a-header": "| Part | Model |\n|-|-|\n| Case | Tower |\n| GPU | 2x 4070 |\n|RAM|96GB|",
    "french": "Carte graphique : 2 × RTX 4070 12 Go\nMémoire : 96 Go",
    "chinese": "显卡：华硕RTX4070*2\n内存：48G*2",
    "stars-as-times": "GPU: 1*RTX 4070 + 1*RTX 4070\nRAM: 2*48GB",
    "angle-brackets": "GPU: <RTX 4070> x2\nRAM: <DDR5 96 GB>",
    "bold-without-a-space": "**GPU:**2x RTX 4070\n**RAM:**96 GB",
    "summary-and-table": "GPUs: 2x RTX 4070, RAM: 96 GB\n\n| Item | Qty |\n|---|---|\n"
    "| MSI RTX 4070 | 1 |\n| Zotac RTX 4070 | 1 |\n| 48 GB DDR5 | 2 |",
    "what-it-feeds": "GPU: 2x RTX 4070\nRAM: 96 GB\nPSU: Corsair RM850x powering 2x RTX 4070",
    "total-and-kit": "- GPU: 2x RTX 4070\n- RAM: 96 GB\n- Acme 2x48GB DDR5",
    "details": "- 2x RTX 4070\n  - 12 GB RAM\n  - 2x MSI RTX 4070 Ventus\n- 96 GB RAM",
    "spares": "- 2x RTX 4070\n- RTX 3090 (spare)\n- ~~RTX 4090~~\n- 96GB RAM\n# Future\n- RTX 5090",
    "benchmarks": "GPU: 2x RTX 4070\nRAM: 96 GB\n## Results\n- 4x RTX 4090 reach 80 tok/s",
    "second-machine": "# A\nCPU: Ryzen 7 7700\nGPU: 2x RTX 4070\nRAM: 96 GB\n"
    "# B\nCPU: EPYC 7282\nGPU: RTX 3090\nRAM: 256 GB",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_totals_and_no_line_dropped(text):
    assert totals_of(text) == (24, 96)
    lines = lines_of(text)
    filled = {number for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    assert {line.line for line in lines} == filled
    assert all(line.note for line in lines if not line.taken)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    lines = read_list("Gehäuse: Fractal Torrent\r\nGrafikkarte: 3 × RTX 4070".encode(encoding))
    assert [(line.part, line.count) for line in lines] == [
        ("fractal-torrent", 1),
        ("geforce-rtx-4070", 3),
    ]


@pytest.mark.parametrize(
    ("text", "written_in", "named"),
    [("Płyta: ASRock ROMED8-2T", "cp1250", ""), ("Ekran kartı: RTX 4070", "cp1254", "cp1254")],
)
def test_a_list_in_another_code_page_keeps_its_letters(text, written_in, named):
    lines = read_list(f"RTX 3090\n{text}".encode(written_in), encoding=named)
    assert lines[1].text == text


def test_a_workbook_is_read_from_its_sheet_with_a_header():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Cover").write(0, 0, "For the vision lab")
        sheet = book.add_worksheet("Parts")
        for row, cells in enumerate(
            [
                ("Part number", "Description", "Qty"),
                ("SYS-741GE-TNRT", "GPU barebone", 1),
                ("", "NVIDIA L40S", 4),
            ]
        ):
            sheet.write_row(row + 2, 0, cells)
    assert [(line.line, line.part, line.count) for line in read_list(file.getvalue())] == [
        (3, None, 0),
        (4, "supermicro-sys-741ge-tnrt", 1),
        (5, "nvidia-l40s", 4),
    ]


def test_a_skipped_part_can_be_taken_back():
    _card, spare = lines_of("RTX 4070\n2x Tesla P40 (spare)")
    assert (spare.match, spare.kind) == ("skipped", "gpu")
    assert spare.item == {"part": "nvidia-tesla-p40", "count": 2}


def test_a_product_is_known_by_its_name_alone():
    assert parts_of("SilverStone RM52\nRTX PRO 6000 Blackwell Server Edition\nRTX 4070") == [
        ("case", 1),
        ("gpu", 1),
        ("gpu", 1),
    ]


def test_words_past_the_limit_of_a_line_are_reported():
    card, rest = lines_of("GPU: RTX 4070 " + "quiet " * 120 + ", 96 GB RAM")
    assert (card.kind, rest.line, rest.match) == ("gpu", 1, "skipped")
    assert "600 characters" in rest.note


def test_the_table_of_nvidia_smi():
    text = """
        +------------------------------------+----------------------+
        | Fan  Temp  Perf      Pwr:Usage/Cap |         Memory-Usage |
        |====================================+======================|
        |   0  NVIDIA GeForce RTX 4060 Ti On | 00000000:01:00.0 Off |
        |  0%   30C    P8          6W / 165W |     9MiB /  16380MiB |
        +------------------------------------+----------------------+
        |   3  Tesla P40                 Off | 00000000:0A:00.0 Off |
        | N/A   25C    P8          9W / 250W |     0MiB /  24576MiB |
        +------------------------------------+----------------------+
    """
    assert parts_of(text) == [("gpu", 1), ("gpu", 1)]
    assert totals_of(text)[0] == 16 + 24


def test_neofetch_with_its_logo():
    text = """
           /ooooo+-       CPU: AMD EPYC 7282 (32) @ 2.800GHz
          .+oo  ooo+.     GPU: NVIDIA Tesla P40
         /++++    ++++:   Memory: 900MiB / 64100MiB
    """
    assert [line.name for line in lines_of(text)] == ["AMD EPYC 7282", "NVIDIA Tesla P40", "64 GB"]


def test_a_post_with_two_makes_of_one_model_and_a_plan():
    text = """
        * 2x Zotac 4070 Twin Edge and 2x MSI 4070 Ventus
        * 64GB DDR4

        Quiet so far. Thinking about adding a 4090 next spring.
    """
    assert totals_of(text) == (4 * 12, 64)


def test_a_barebone_whose_model_is_in_the_column_of_part_numbers():
    (server,) = lines_of("SKU,Description,Qty\nSYS-999GX-TR,Supermicro 4U SuperServer,1")[1:]
    assert server.name == "Supermicro 4U SuperServer SYS-999GX-TR"


@pytest.mark.parametrize("text", ["3090 w/ water block", "RTX 3090 (d'occasion)"])
def test_a_remark_is_no_part_of_a_model(text):
    assert lines_of(text)[0].part == "geforce-rtx-3090"


def test_alternatives_with_counts_of_their_own_do_not_add_up():
    (line,) = lines_of("GPU: 4x RTX 4070 or 2x RTX 4090")
    assert (line.part, line.count) == ("geforce-rtx-4070", 4)
    assert line.note == "The first of the alternatives was read."


@pytest.mark.parametrize("heading", ["Brand", "Brand / Link", "Product/URL"])
def test_a_column_of_brands_or_links_may_hold_the_whole_product(heading):
    text = f"""
        | Part | {heading} | Qty | Optional? |
        |---|---|---|---|
        | GPU | MSI RTX 3090 | 3 | N |
        | RAM | Crucial 32GB DDR4 | 4 | Yes |
    """
    assert totals_of(text) == (3 * 24, 4 * 32)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Storage: Samsung 990 Pro 2TB\nStorage 2: Samsung 990 Pro 2TB", 2),
        ("GPU: RTX 3090\nGPU #2: RTX 3090\nGPU #3: RTX 3090", 3),
        ("GPU: 2x RTX 3090\nGPU 1: RTX 3090\nGPU 2: RTX 3090", 2),
    ],
)
def test_a_series_may_leave_its_first_line_unnumbered(text, pieces):
    assert sum(count for _, count in parts_of(text)) == pieces


def test_a_bridges_width_is_not_the_cards():
    cards, bridge = lines_of("2× RTX 3090 · NVLink 3-slot bridge")
    assert "slot_width" not in cards.item.get("override", {})
    assert bridge.kind == "accessory"
