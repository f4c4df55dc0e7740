"""One browser for all tests of the page, and one server for those that change nothing."""

import shutil

import pytest
from conftest import Likeness, indexed, likeness, make_photo, make_photos, photos
from PIL import Image, ImageDraw
from scenes import scene
from served import Served

from page.browser import Page, start_chromium

__all__ = ["indexed", "likeness", "photos"]  # fixtures

DATE_TIME_ORIGINAL = 0x9003
EXIF = 0x8769
DESCRIPTION = 0x10E


def save(photo, path, taken="2021:03:04", caption=""):
    exif = Image.Exif()
    exif[EXIF] = {DATE_TIME_ORIGINAL: f"{taken} 23:30:00"}
    exif[DESCRIPTION] = caption
    path.parent.mkdir(parents=True, exist_ok=True)
    photo.save(path, quality=92, exif=exif)


def halves(top, bottom):
    photo = Image.new("RGB", (160, 120), top)
    ImageDraw.Draw(photo).rectangle((0, 60, 160, 120), bottom)
    return photo


@pytest.fixture(scope="session")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    make_photos(folder / "shapes", 12)
    save(halves("#2f66c0", "#3c7a32"), folder / "trip/field.jpg", "2019:07:21", "Grass in July")
    save(halves("#3c7a32", "#2f66c0"), folder / "trip/lake.jpg", "2019:07:22")
    save(halves("#c62828", "#c62828"), folder / "trip/wall.jpg", "2020:01:01")
    save(scene(1), folder / "clouds.jpg")
    save(scene(1).crop((90, 40, 420, 300)), folder / "cut.jpg")
    save(scene(1).crop((0, 0, 200, 180)), folder / "corner.jpg")
    make_photo(50).save(folder / "scan.tiff")
    shutil.copy(folder / "shapes/000.jpg", folder / "shapes/twin.jpg")
    return folder


@pytest.fixture(scope="session")
def served(pictures, tmp_path_factory):
    program = Likeness(tmp_path_factory.mktemp("index"))
    program.index(pictures)
    with Served(program, "--no-open") as server:
        yield server


@pytest.fixture(scope="session")
def items(served):
    return served.items()


@pytest.fixture(scope="session")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def page(chromium):
    page = Page(chromium)
    page.resize(1100, 700)
    yield page
    assert not page.script_errors()
