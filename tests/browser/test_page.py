"""The HTML report, in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from conformance.builder import Graph
from samples import clean, falls_back


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


@pytest.fixture
def report(browser, cli, project, tmp_path):
    """Opens the page for some models. It may log no error and ask for nothing but itself."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_page(**models):
        names = [project(f"{name}.tflite", model) for name, model in models.items()]
        cli("check", *names, "--target=ethos-u55,litert", "--output-format=html", "--output-file=page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


def marks(page):
    return [text[0] for text in page.locator(".node").all_text_contents()]


def test_the_graph_follows_the_target_and_does_not_rest_on_colour(report):
    page = report(m=falls_back())
    assert marks(page) == ["✓", "▲", "✓"]
    assert "2 of 3 operators on the NPU" in page.inner_text("#summary")
    tops = [node.bounding_box()["y"] for node in page.locator(".node").all()]
    assert tops[0] < tops[1] < tops[2]
    page.select_option("#target", "litert@2.4")
    assert (marks(page), page.locator("article").count()) == (["✓"] * 3, 0)


def test_findings_and_nodes_lead_to_each_other(report):
    page = report(m=falls_back())
    page.click("article h2")
    assert "AVERAGE_POOL_2D" in page.text_content(".node.chosen")
    page.click(".node >> nth=0")
    assert page.locator("article.chosen").count() == 0
    assert "int8 [1, 16, 16, 4]" in page.inner_text("#detail")
    page.click(".node >> nth=1")
    assert page.locator("article.chosen").count() == 1


def test_the_matrix_picks_a_model_and_a_target(report):
    page = report(a=clean(), b=falls_back(), c=b"")
    assert page.locator("#matrix button").all_inner_texts() == ["yes", "yes", "2/3", "yes"]
    assert "c.tflite: This file is empty" in page.inner_text("#notes")
    page.click("text=2/3 >> nth=0")
    assert marks(page) == ["✓", "▲", "✓"]


def test_names_stay_text(report):
    name = "</script><img src=x onerror=alert(1)>$data"
    page = report(m=falls_back(name))
    page.click(".node >> nth=1")
    assert name in page.inner_text("#detail")
    assert page.locator("img").count() == 0


def test_light_and_dark(report):
    page, backgrounds = report(m=clean()), []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.append(page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor"))
    assert backgrounds == ["rgb(255, 255, 255)", "rgb(27, 29, 33)"]


def test_a_thousand_operators_open_at_the_first_finding(report):
    graph = Graph()
    x = graph.input([1, 16, 16, 4])
    for _ in range(333):
        x = graph.op("ADD", [x, graph.conv(graph.conv(x))], graph.like(x))
    graph.unary("AVERAGE_POOL_2D", x, filter_height=10, filter_width=10)
    page = report(m=graph)
    assert page.locator(".node").count() == 1000
    node, canvas = page.locator(".node.fallback").bounding_box(), page.locator("#canvas").bounding_box()
    assert canvas["y"] <= node["y"] <= canvas["y"] + canvas["height"] - node["height"]
