"""An address that leads nowhere: a page for a person, and JSON for a script."""

import re
from urllib.parse import urljoin

import pytest

BROWSER = {"accept": "text/html,*/*;q=0.8"}
PROXY = "https://lab.example/prefix"


@pytest.mark.parametrize("path", ["/nowhere", "/lessons/", "/a/b/c?d=/e", "/a%2Fb", "/apiary"])
def test_a_browser_gets_a_page_whose_links_work_under_a_prefix(http, path):
    reply = http.get(path, headers=BROWSER)
    assert (reply.status_code, "There is no page here" in reply.text) == (404, True)
    links = {urljoin(PROXY + path, link) for link in re.findall(r'href="(.*?)"', reply.text)}
    assert {f"{PROXY}/", f"{PROXY}/lessons"} < links
    for link in links:
        assert link.startswith(PROXY)
        assert http.get(link.removeprefix(PROXY)).status_code == 200


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/api/nowhere", BROWSER),
        ("GET", "/api", BROWSER),
        ("POST", "/runs", BROWSER),
        ("GET", "/runs", {}),
    ],
)
def test_anything_else_gets_the_usual_json(http, method, path, headers):
    reply = http.request(method, path, headers=headers)
    assert (reply.status_code, set(reply.json())) == (404, {"field", "cause"})
