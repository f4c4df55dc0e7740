"""The page in headless Chromium, driven by the labels that a user reads."""

import time
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service

PATIENCE = 60
# The same engine for much less work. Its wrapper in /usr/bin would leave it running afterwards.
SHELL = Path("/usr/lib/chromium/chromium-headless-shell")
FLAGS = [
    "--headless",
    "--no-sandbox",  # which cannot start as root, or in most containers
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-prefers-reduced-motion",
    "--lang=en-US",
]

# What is under an open dialog is out of the user's reach.
REACHABLE = """
const scope = document.querySelector("dialog[open]") ?? document;
const reachable = (css) => [...scope.querySelectorAll(css)].filter((e) => e.checkVisibility());
"""


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = str(SHELL) if SHELL.exists() else "/usr/bin/chromium"
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def eventually(look):
    """What `look` gives, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)
    return seen


def becomes(look, expected):
    deadline = time.monotonic() + PATIENCE
    while (seen := look()) != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert seen == expected, f"{seen} is not {expected}"


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script
        self.back = driver.back

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, served, **query):
        self.served = served
        self.driver.get(f"{served.url}&{urlencode(query, doseq=True)}")
        eventually(lambda: self.all(".tile, .empty, .group, .stage > *"))

    def query(self):
        return parse_qs(urlsplit(self.driver.current_url).query)

    def all(self, css):
        return self.run(REACHABLE + "return reachable(arguments[0])", css)

    def find(self, css):
        return eventually(lambda: self.all(css))[0]

    def read(self, css, expression="e.textContent"):
        return self.run(REACHABLE + f"return reachable(arguments[0]).map((e) => {expression})", css)

    def shows(self, text):
        eventually(lambda: text in self.run(REACHABLE + "return (scope.body ?? scope).innerText"))

    def control(self, label):
        script = """return reachable("a, button, input, summary").find(
            (e) => [e.ariaLabel, e.title, e.textContent].includes(arguments[0]))"""
        return eventually(lambda: self.run(REACHABLE + script, label))

    def click(self, label):
        try:
            self.control(label).click()
        except StaleElementReferenceException:
            self.click(label)

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def pick(self, path):
        """Searches by a file, as the picture button would."""
        self.driver.find_element("css selector", "[type=file]").send_keys(str(path))
        self.control("Remove: Like")

    def focused(self):
        return self.run("return document.activeElement.ariaLabel")

    def tiles(self, column=1):
        return self.read(f".column:nth-child({column}) .tile", "Number(e.dataset.item)")

    def ranks_as(self, column=1, **query):
        """Waits until the grid begins as the API's answer to `query` does."""
        expected = [hit["item"] for hit in self.served.search(**query)][:8]
        assert expected
        becomes(lambda: self.tiles(column)[:8], expected)

    def starts_with(self, item):
        becomes(lambda: self.tiles()[:1], [item])

    def script_errors(self):
        """Exceptions, and breaches of the content security policy, since the last call."""
        return [entry for entry in self.driver.get_log("browser") if entry["source"] != "network"]
