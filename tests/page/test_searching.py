"""Each way to search, and Back."""

import base64
import io

from conftest import make_photo
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from page.browser import becomes, eventually

SEND_FILE = """
const [type, bytes] = arguments;
const files = new DataTransfer();
files.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], "sent.png"));
dispatchEvent(type === "drop" ? new DragEvent(type, {dataTransfer: files})
                              : new ClipboardEvent(type, {clipboardData: files}));
"""


def encoded(photo):
    file = io.BytesIO()
    photo.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def test_words_become_a_chip_and_the_large_view_marks_them(page, served, items):
    page.open(served)
    page.press("/", "grass", Keys.ENTER)
    becomes(page.tiles, [items["field.jpg"]])
    assert page.query() == {"text": ["grass"]}
    page.click("field.jpg")
    becomes(lambda: page.read("mark"), ["Grass"])
    page.back()
    page.click("Remove: grass")
    page.shows("19 pictures")
    page.press("/", "zebra", Keys.ENTER)
    page.shows("Nothing matches")
    page.shows("likeness index --model clip")


def test_a_picture_is_picked_dropped_or_pasted(page, served, items, tmp_path):
    page.open(served)
    make_photo(3).save(tmp_path / "picked.png")
    page.pick(tmp_path / "picked.png")
    page.starts_with(items["003.jpg"])
    for event, seed in ("drop", 5), ("paste", 7):
        page.click("Remove: Like")
        page.run(SEND_FILE, event, encoded(make_photo(seed)))
        eventually(page.query)
        page.starts_with(items[f"{seed:03}.jpg"])
    query = page.query()
    page.run(SEND_FILE, "drop", base64.b64encode(b"no picture").decode())
    page.shows("Cannot search by “sent.png”")
    assert page.query() == query


def test_more_and_less_like_this_stack_and_back_takes_them_off(page, served):
    page.open(served)
    liked = page.tiles()[1]
    page.actions().move_to_element(page.all(".tile")[1]).perform()
    page.click("More like this")
    page.ranks_as(like=liked)
    disliked = page.tiles()[0]
    page.actions().move_to_element(page.find(".tile")).perform()
    page.click("Less like this")
    page.ranks_as(like=liked, unlike=disliked)
    assert page.read(".chip") == ["Like", "Unlike"]
    page.back()
    page.ranks_as(like=liked)
    assert page.read(".chip") == ["Like"]


def test_a_box_is_dragged_in_the_pixels_of_the_file(page, served, items):
    page.open(served, item=items["clouds.jpg"])
    frame = page.find(".frame")
    width, height = frame.size["width"], frame.size["height"]
    drag = page.actions().move_to_element_with_offset(frame, -0.45 * width, -0.4 * height)
    drag.click_and_hold().move_by_offset(0.35 * width, 0.4 * height).release().perform()
    (like,) = eventually(lambda: page.query().get("like"))
    box = map(int, like.split("@")[1].split(","))
    assert all(abs(a - b) <= 2 for a, b in zip(box, (24, 36, 168, 144), strict=True))
    page.starts_with(items["corner.jpg"])
    page.click("Edit: Part")
    page.click("Use all of it")
    page.ranks_as(like=items["clouds.jpg"])


def test_colours_are_picked_and_given_shares(page, served, items):
    page.open(served)
    page.click("Search by colours")
    page.click("red")
    page.starts_with(items["wall.jpg"])
    page.click("blue")
    page.control("Share of blue").send_keys(Keys.RIGHT)
    page.press(Keys.RIGHT)
    page.click("Remove red")
    assert page.query() == {"color": ["#2f66c0:10%"]}
    page.ranks_as(color="#2f66c0:10%")


def test_results_change_while_the_pen_is_down(page, served, items):
    page.open(served)
    page.click("Search by a sketch")
    page.click("Paint")
    canvas = page.find("canvas")
    page.actions().move_to_element_with_offset(canvas, -140, -70).click_and_hold().perform()
    dot = eventually(page.query)
    page.actions().move_by_offset(280, 0).perform()
    eventually(lambda: page.query() != dot)
    page.starts_with(items["field.jpg"])
    page.actions().release().perform()
    page.back()
    page.shows("19 pictures")

    page.click("Lines")
    page.find(".pad").send_keys(" ", Keys.RIGHT * 5, Keys.DOWN * 5, " ")
    page.shows("outline")


def test_two_methods_stand_side_by_side(page, served, items):
    like = items["004.jpg"]
    page.open(served, like=like)
    page.click("Search options")
    for name, value in ("method", "moments"), ("versus", "gabor"), ("metric", "l1"):
        Select(page.find(f"[name={name}]")).select_by_value(value)
    page.ranks_as(like=like, method="moments", metric="l1")
    page.ranks_as(column=2, like=like, method="gabor", metric="l1")


def test_why_shows_matched_points_and_regions(page, served, items):
    like, item = items["cut.jpg"], items["clouds.jpg"]
    page.open(served, like=like, rerank="geometry", item=item)
    page.click("Why this match")
    page.shows(f"{len(served.get('matches', like=like, item=item)['points'])} points match")
    page.find(".lines path")
    page.click("Regions")
    loaded = "e.naturalWidth > 0 && e.src.endsWith('regions')"
    becomes(lambda: page.read(".pair img", loaded), [True, True])


def test_a_bad_address_says_why_and_offers_a_way_out(page, served, items):
    page.open(served, like=items["004.jpg"], method="nonesuch")
    page.shows("nonesuch")
    page.click("Reset the options")
    page.ranks_as(like=items["004.jpg"])
