"""Tags, duplicates and hostile names, and an index that changes under the page."""

import shutil

from conftest import make_photo, slow_decoder
from scenes import scene
from selenium.webdriver import Keys
from served import Served

from page.browser import becomes, eventually
from page.conftest import save

MARKUP = "<script>alert(1)<\\script><img src=x onerror=alert(1)>"
WATCH_CLIPBOARD = "navigator.clipboard.writeText = async (text) => { window.copied = text; }"


def test_tags_are_added_found_removed_and_restored(page, indexed):
    with Served(indexed, "--no-open") as served:
        item = served.items()["002.jpg"]
        page.open(served, item=item)
        page.press("t", "Café & co", Keys.ENTER)
        page.click("Remove the tag Café & co")
        page.shows("Removed the tag")
        assert not served.get(f"items/{item}")["tags"]
        page.click("Undo")
        page.click("Café & co")
        becomes(page.tiles, [item])
        eventually(lambda: "Café & co1" in page.read(".categories a"))


def test_markup_in_names_captions_and_tags_stays_text(page, likeness, tmp_path):
    path = tmp_path / "photos" / MARKUP / f"{MARKUP}.jpg"
    save(make_photo(1), path, caption=f"</p>{MARKUP}</script>")
    shutil.copy(path, path.with_name(f"{MARKUP} 2.jpg"))
    likeness.index(tmp_path / "photos")
    likeness.run("tag", "add", MARKUP, path)

    def assert_only_text():
        page.shows(MARKUP)
        assert not page.run("return document.querySelector('body script, [onerror]')")

    with Served(likeness, "--no-open") as served:
        page.open(served, text=MARKUP, category=MARKUP)
        assert_only_text()
        page.find(".tile a").click()
        page.shows(f"</p>{MARKUP}</script>")
        assert_only_text()
        page.click("Close")
        page.click("Duplicates")
        page.click("Compare")
        page.shows("Which to keep")
        assert_only_text()


def test_duplicates_are_compared_copied_and_dismissed(page, likeness, tmp_path):
    whole, cut = tmp_path / "photos/whole.jpg", tmp_path / "photos/cut.jpg"
    save(scene(2), whole)
    save(scene(2).crop((96, 36, 432, 306)), cut)
    likeness.index(whole.parent)
    with Served(likeness, "--no-open") as served:
        page.open(served, view="dupes")
        becomes(lambda: page.read(".group .badge"), ["Keep", "Cropped"])
        page.run(WATCH_CLIPBOARD)
        page.click("Copy the list")
        becomes(lambda: page.run("return window.copied"), f"{whole}\n{cut}\n")

        page.click("Compare")
        eventually(lambda: "336 × 270" in page.read("mark"))
        under, over = page.read(".layers .frame", "e.getBoundingClientRect().toJSON()")
        scale = 480 / under["width"]
        laid = over["x"] - under["x"], over["y"] - under["y"], over["width"], over["height"]
        assert all(abs(a * scale - b) < 3 for a, b in zip(laid, (96, 36, 336, 270), strict=True))
        visibility = "getComputedStyle(e).visibility"
        assert page.read(".layers .frame", visibility) == ["visible", "hidden"]
        page.press(" ")
        assert page.read(".layers .frame", visibility) == ["hidden", "visible"]
        page.click("Close")

        page.click("Not duplicates")
        page.shows("No duplicates")
        assert not served.dupes()["groups"]
        page.click("Undo")
        page.shows("1 group")
        assert served.dupes()["groups"]
    assert whole.exists() and cut.exists()


def test_indexing_shows_progress_and_then_the_pictures(page, likeness, tmp_path):
    folder, gate = tmp_path / "photos", tmp_path / "gate"
    save(make_photo(1), folder / "slow.png")
    (folder / "broken.jpg").write_bytes(b"\xff\xd8\xff" + bytes(99))
    wait = f"until [ -e '{gate}' ]; do sleep 0.1; done"
    likeness.env |= slow_decoder(tmp_path / "decoder", wait)
    with Served(likeness, "--no-open", folder) as served:
        page.open(served)
        page.shows("You can search meanwhile")
        gate.touch()
        page.control("slow.png")
        page.click("Which")
        page.shows("broken.jpg")
        assert not page.all("progress")


def test_no_index_a_drive_that_is_away_and_a_stopped_server(page, likeness, photos, tmp_path):
    def look_again():
        page.run("document.dispatchEvent(new Event('visibilitychange'))")

    with Served(likeness, "--no-open") as served:
        page.open(served)
        page.shows("No pictures yet")
        likeness.index(photos, "--method", "moments")
        look_again()
        page.shows("12 pictures")
        photos.rename(tmp_path / "elsewhere")
        page.click("Look for changes")
        page.shows(f"{photos} is away")
        page.find(".tile:has([title='Its drive is away']) a").click()
        page.shows("This is the preview")
        page.click("Close")
    look_again()
    page.shows("Likeness is not answering")
