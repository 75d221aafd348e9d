from navspider.report.site_map import MAX_ARROWS, MAX_BOXES, site_graph
from navspider.store.outcome import Cluster, Route


def cluster(number, role="other", pages=1):
    return Cluster(number, role, pages, f"https://shop.example/{number}")


def test_layouts_stand_in_the_order_of_their_clicks_from_the_start():
    clusters = [cluster(2, "target", 50), cluster(1, "listing", 5), cluster(0)]
    routes = [Route(-1, 0, 1, 0, False), Route(0, 1, 2, 0, False), Route(1, 1, 3, 0, True), Route(1, 2, 50, 50, False)]
    graph = site_graph(clusters, routes)
    boxes = sorted(graph.boxes, key=lambda box: box.x)
    assert [box.role for box in boxes] == ["start", "other", "listing", "target"]
    assert sorted(arrow.kind for arrow in graph.arrows) == ["pagination", "to-listings", "to-nothing", "to-targets"]


def test_a_tangle_is_cut_down_to_boxes_that_do_not_overlap_and_keeps_its_targets():
    clusters = [*(cluster(n, pages=9) for n in range(100)), cluster(100, "target")]
    routes = [Route(a, b, 1, 0, False) for a in range(100) for b in range(100)]
    graph = site_graph(clusters, routes)
    assert len({(box.x, box.y) for box in graph.boxes}) == MAX_BOXES + 1
    assert len(graph.arrows) == MAX_ARROWS
    assert graph.left_out == 101 - MAX_BOXES
    assert "target" in {box.role for box in graph.boxes}
    assert all(box.x + box.width < graph.width and box.y + box.height < graph.height for box in graph.boxes)
