import math
import os
import sys
import time
from contextlib import closing

import pytest

from crg_ci import workers


def pid_of(_):
    return os.getpid()


def slower_when_early(number):
    time.sleep((5 - number) / 50)
    return number


def dies_in_a_worker(number):
    if workers.is_worker and number == 2:
        os._exit(7)
    return number


def noisy(number):
    print("a stray line")
    return number


def test_results_keep_the_items_order():
    assert list(workers.in_order(slower_when_early, range(5), jobs=3)) == list(range(5))


def test_one_job_starts_no_process_and_more_start_no_more_than_asked():
    assert set(workers.in_order(pid_of, range(9), jobs=1)) == {os.getpid()}
    pids = set(workers.in_order(pid_of, range(9), jobs=2))
    assert os.getpid() not in pids and len(pids) <= 2


def test_a_run_stays_with_one_worker():
    pids = dict(workers.as_finished(pid_of, [range(4), range(4)], jobs=2))
    assert len({pids[index] for index in range(4)}) == len({pids[index] for index in range(4, 8)}) == 1


def test_a_worker_has_no_workers():
    assert list(workers.in_order(workers.worker_count, [8], jobs=2)) == [1]


def test_an_error_is_raised_in_the_parent():
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        list(workers.in_order(math.sqrt, [4, -1], jobs=2))


def test_a_print_does_not_garble_an_answer():
    assert list(workers.in_order(noisy, range(3), jobs=2)) == [0, 1, 2]


def test_a_dead_worker_s_item_is_done_by_the_parent():
    assert list(workers.in_order(dies_in_a_worker, range(5), jobs=2)) == list(range(5))


def test_a_dead_worker_costs_a_run_one_item():
    results = dict(workers.as_finished(dies_in_a_worker, [range(4)], jobs=1))
    assert "exit code 7" in results.pop(2).message
    assert results == {0: 0, 1: 1, 3: 3}


def test_the_work_is_done_where_no_process_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert list(workers.in_order(pid_of, range(3), jobs=2)) == [os.getpid()] * 3


def test_the_working_folder_s_modules_are_not_run(monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", os.getcwd(), *sys.path])
    assert os.getpid() not in set(workers.in_order(pid_of, range(2), jobs=2))
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="asks for a process by signal 0")
def test_leaving_the_loop_early_stops_the_workers_and_the_reading():
    items = iter(range(1000))
    with closing(workers.in_order(pid_of, items, jobs=2)) as results:
        pid = next(results)
    assert next(items) < 20
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_batches_are_filled_to_their_size_and_lose_nothing():
    assert list(workers.batches([1, 2, 9, 1, 1], int, 3)) == [[1, 2], [9], [1, 1]]
