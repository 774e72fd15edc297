"""The engine runs that a field reports."""

import subprocess

import brushfire as bf
import numpy as np


def list_engines(field):
    return [run.engine for run in field.statistics.runs]


def test_a_search_reports_its_engine():
    field = bf.search(bf.Grid(np.ones((3, 5))), [(0, 0), (2, 4)], method="dijkstra")
    run = bf.EngineRun("binary-heap", "finished", 15, 0, False)
    assert field.statistics == bf.SearchStatistics((run,), ())
    assert field.nearest[0, 1] == 0
    assert field.statistics.nearest_runs[-1].status == "finished"


def test_a_departure_reports_its_engine():
    departure = bf.last_departure(bf.Grid(np.ones((3, 5))), (0, 0), hazards=(2, 4))
    assert departure.statistics.runs[-1].status == "finished"


def test_a_local_edit_is_repaired():
    live = bf.LiveField(bf.Grid(np.ones((300, 300))), (0, 0))
    assert "repair" not in list_engines(live)
    live.set_passable((298, 298), False)
    assert list_engines(live) == list_engines(live.snapshot()) == ["repair"]


def test_a_global_edit_falls_back_to_a_search():
    live = bf.LiveField(bf.Grid(np.ones((300, 300))), (0, 0))
    live.set_sources((299, 299))
    assert list_engines(live)[-1] != "repair"
    assert live.distance_at((0, 0)) == 598


def test_the_command_line_prints_the_runs_to_stderr():
    arguments = ["distance", "-", "--method", "dijkstra", "--statistics"]
    process = subprocess.run(
        ["brushfire", *arguments], input="*..\n", capture_output=True, text=True, check=True
    )
    assert process.stdout == "0 1 2\n"
    assert process.stderr == "distance: binary-heap finished, 3 vertices, 0 tile visits\n"
