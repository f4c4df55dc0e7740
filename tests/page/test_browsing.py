"""The grid, its filters and the large view, by mouse and by keyboard."""

from conftest import make_photos
from selenium.webdriver import Keys
from served import Served

from page.browser import becomes, eventually

# Answers /api/photos with a library that would take too long to make: ten photos a day.
LONG_LISTING = """
const column = (value) => Array.from({length: 100000}, (_, n) => value(n));
const photos = {item: column((n) => n + 1), width: column((n) => 200 + (n * 37) % 300),
  height: column(() => 300), date: column((n) => 1.7e9 - 8640 * n), stack: column(() => 1),
  offline: []};
const ask = fetch;
window.fetch = async (url, request) =>
  url.startsWith("/api/photos") ? Response.json(photos) : ask(url, request);
"""
BOXES = "[e.offsetLeft, e.offsetTop, e.offsetWidth, e.offsetHeight, Number(e.dataset.item)]"


def test_categories_and_dates_filter(page, served, items):
    field, lake, wall = (items[f"{name}.jpg"] for name in ("field", "lake", "wall"))
    page.open(served)
    assert "trip3" in page.read(".categories a")
    page.click("trip")
    becomes(page.tiles, [wall, lake, field])
    assert page.read(".month") == ["January 2020", "July 2019"]
    page.find("[name=before]").send_keys("07212019")
    becomes(page.tiles, [field])
    page.control("Search by words").send_keys("2019-07", Keys.DOWN, Keys.ENTER)
    becomes(page.tiles, [lake, field])
    assert page.read(".chip") == ["trip", "July 2019"]


def test_identical_files_stack_and_a_tiff_is_converted(page, served, items):
    page.open(served, text="twin scan")
    assert len(page.tiles()) == 2
    page.find("[aria-label='2 files']")
    page.click("scan.tiff")
    shown = "[e.src.split('/').at(-1), e.naturalWidth]"
    becomes(lambda: page.read(".frame img", shown), [["picture", 160]])


def test_the_keyboard_reaches_everything(page, served, items):
    ranking = served.search(like=items["004.jpg"])
    names = [hit["name"].rsplit("/", 1)[1] for hit in ranking]
    page.open(served, like=items["004.jpg"])
    page.press("g", Keys.RIGHT)
    assert page.focused() == names[1]
    page.press(Keys.DOWN)
    assert names.index(page.focused()) > 2
    page.press(Keys.HOME, Keys.ENTER)
    page.shows(names[0])
    page.press(Keys.RIGHT)
    page.shows(names[1])
    page.press(Keys.ESCAPE)
    becomes(page.focused, names[1])
    page.press(Keys.ENTER)
    page.shows(names[1])
    page.press("b", Keys.RIGHT, Keys.ENTER)
    becomes(lambda: page.read(".chip"), ["Like", "Part"])
    page.press("/", Keys.BACKSPACE, Keys.BACKSPACE)
    becomes(page.query, {})


def test_controls_are_labelled_and_fit_a_phone(page, served, items):
    unlabelled = "!(e.ariaLabel || e.textContent || e.labels?.length) && e.outerHTML"
    page.resize(360, 700)
    page.open(served, like=items["004.jpg"], text="shapes", after=2000)
    for label in "Search by colours", "Search by a sketch", "Search options", "Library", "trip":
        page.click(label)
        assert not any(page.read("a, button, input, select", unlabelled))
        assert max(page.read(".bar, .panel, .tile", "e.getBoundingClientRect().right")) <= 360
    page.click("Switch between light and dark")
    assert page.read("body", "getComputedStyle(e).backgroundColor") == ["rgb(18, 19, 23)"]
    page.click("Switch between light and dark")


def test_a_long_listing_is_justified_and_has_few_elements(page, served):
    page.open(served, text="grass")
    page.run(LONG_LISTING)
    page.click("Everything")
    page.shows("100,000 pictures")
    page.find(".timeline").click()
    eventually(lambda: 45000 < page.tiles()[0] < 55000)
    boxes = page.read(".tile", BOXES)
    assert len(boxes) < 150
    assert [box[4] for box in boxes] == list(range(boxes[0][4], boxes[-1][4] + 1))
    for _, _, width, height, item in boxes:
        assert abs(width - height * (200 + (item - 1) * 37 % 300) / 300) < 2
    edges = {top: left + width for left, top, width, *_ in boxes}
    (sheet,) = page.read(".sheet", "e.clientWidth")
    assert list(edges.values()).count(sheet) >= len(edges) - 1  # a month may end early

    page.press("/", "grass", Keys.ENTER)
    page.shows("1 result")
    page.back()
    becomes(lambda: page.read(".tile", BOXES), boxes)
    page.press(Keys.ESCAPE, "g", Keys.END)
    assert page.run("return document.activeElement.parentNode.dataset.item") == "100000"


def test_more_results_come_as_the_end_nears(page, likeness, tmp_path):
    make_photos(tmp_path / "many", 130, size=(32, 32))
    likeness.index(tmp_path / "many", "--method", "moments")
    with Served(likeness, "--no-open") as served:
        ranking = [hit["item"] for hit in served.search(like=1, k=200)]
        page.open(served, like=1)
        page.press("g", Keys.END)
        page.shows("129 results")
        page.press(Keys.END)
        assert page.tiles()[-5:] == ranking[-5:]


def test_a_finger_swipes_to_the_next_picture(page, served):
    page.open(served)
    first, second = page.tiles()[:2]
    page.find(".tile a").click()
    page.find(".frame")
    assert page.query() == {"item": [str(first)]}
    for phase, x in ("touchStart", 500), ("touchMove", 300), ("touchEnd", None):
        touch = {"type": phase, "touchPoints": [{"x": x, "y": 300}] if x else []}
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    becomes(page.query, {"item": [str(second)]})
    page.back()
    becomes(page.query, {})
