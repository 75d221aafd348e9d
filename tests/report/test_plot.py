from xml.etree import ElementTree

from navspider.report.plot import curves_svg

SVG = "{http://www.w3.org/2000/svg}"


def lines_of(curves):
    lines = ElementTree.fromstring(curves_svg(curves)).iter(f"{SVG}polyline")
    return {
        line.find(f"{SVG}title").text: [tuple(map(float, point.split(","))) for point in line.get("points").split()]
        for line in lines
    }


def test_the_curve_that_finds_targets_sooner_ends_further_left():
    lines = lines_of({"quick": [(10, 9), (20, 18)], "slow": [(50, 9), (100, 18)]})
    assert lines["quick"][-1][0] < lines["slow"][-1][0]
    assert lines["quick"][-1][1] == lines["slow"][-1][1] < lines["slow"][0][1]


def test_a_name_with_markup_stays_text():
    assert list(lines_of({"<script>&\x00": [(1, 1)], "b": []})) == ["<script>& ", "b"]


def test_a_long_curve_is_thinned_but_keeps_its_end():
    line = lines_of({"long": [(n, n) for n in range(100_001)]})["long"]
    assert len(line) < 1000
    assert line[-1] == lines_of({"end": [(100_000, 100_000)]})["end"][-1]


def test_no_curves_give_an_empty_plot():
    assert lines_of({}) == {}
