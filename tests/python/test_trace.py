import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ZERO_ONE_MAP = "*10\n001\n"


def test_text_shows_each_operation_and_the_wavefront(cli):
    text = cli("trace", "-", stdin=ZERO_ONE_MAP)
    assert "pop (0,0)=0\n  push back (0,1)=1\n  push front (1,0)=0\n" in text
    assert "deque: (1,0)=0 | (0,1)=1\n" in text
    assert "level 0: 3 cells\n@ . .\n@ @ .\n" in text


def test_stale_entries_and_comparison_counts(cli):
    text = cli(
        "trace", "-", "--problem", "valid-path", "--compare", "dijkstra", stdin="[[3,1],[1,4]]"
    )
    assert "pop (0,1)=1: stale, skipped" in text
    assert re.search(r"comparisons +0 +[1-9]", text)
    assert text.endswith("answer: 0\n")


@pytest.mark.parametrize(
    ("problem", "judge_input"),
    [
        ("wizard-in-maze", "1 3\n1 1\n1 3\n.#.\n"),
        ("range-flip", "2 2\n.#\n#.\n"),
        ("monsters", "3 3\nM..\n.A.\n...\n"),
        *(
            (name, "[[0,1],[1,0]]")
            for name in ["obstacle-removal", "zero-one-matrix", "far-from-land"]
        ),
        *((name, "[[2,1],[1,1]]") for name in ["valid-path", "rotting-oranges"]),
    ],
)
def test_every_problem_can_be_traced(cli, problem, judge_input):
    text = cli("trace", "-", "--problem", problem, stdin=judge_input)
    assert "pop (" in text and text.endswith("answer: " + cli("solve", problem, stdin=judge_input))


def test_an_oversized_map_is_rejected_with_the_limit(cli):
    assert "16384" in cli("trace", "-", "-o", "t.html", stdin="*" + "." * 16384, code=1)
    assert not Path("t.html").exists()


def test_the_page_has_valid_json_for_walls_and_a_non_utf8_file_name(cli):
    name = os.fsdecode(b"\xff<.txt")
    Path(name).write_text("*#\n")
    cli("trace", name, "-o", "trace.html")
    page = Path("trace.html").read_text(encoding="utf-8")
    trace = json.loads(re.search(r'application/json">([^<]*)</script>', page)[1])
    assert trace["title"] == "\ufffd<.txt"
    assert trace["searches"][0]["costs"] == [1, None]


def test_the_page_plays_steps_and_scrubs(cli, working_directory):
    name = '<img src=x onerror=alert(1)> & "<!--<script>.txt'
    Path(name).write_text(ZERO_ONE_MAP)
    cli("trace", name, "--compare", "dijkstra", "-o", "trace.html")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page_errors, requests = [], []
        page.on("pageerror", lambda error: page_errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((working_directory / "trace.html").as_uri())
        position, tiers = page.locator("#position"), page.locator(".run").first.locator(".entries")
        expect(page.locator("h1")).to_have_text(name)
        expect(page.locator("h2")).to_have_text(["0-1 BFS, with a deque", "Dijkstra, with a heap"])

        page.click("#forward")
        expect(tiers).to_have_text(["(1,0)=0", "(0,1)=1"])
        for key, step in [("Shift+ArrowRight", 3), ("ArrowLeft", 2), ("End", 6), ("Home", 0)]:
            page.keyboard.press(key)
            expect(position).to_have_text(f"step {step} of 6")
        page.locator("#scrub").fill("1")
        expect(tiers).to_have_text(["(1,0)=0", "(0,1)=1"])

        page.select_option("#speed", "2")
        page.click("#play")
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text("Play")
        page.select_option("#speed", "60")
        page.click("#play")
        expect(position).to_have_text("step 6 of 6")
        expect(tiers).to_have_text(["", ""])
    assert not page_errors and len(requests) == 1
