"""The benchmarks time only right answers, and Weft gives each in one pass."""

import ctypes
from xml.etree import ElementTree

import numpy as np
import pytest

from bench import chart, report
from bench.contestants import Entry
from bench.contestants.numpy import NumPy
from bench.contestants.weft import Weft
from bench.limits import address
from bench.machines import Host
from bench.race import race
from bench.reference import Reference, Wrong
from bench.workloads import SIZES, suite
from tests.places import BUILD

WORKLOADS = {workload.name: workload for workload in suite(SIZES["small"])}


@pytest.fixture(scope="module")
def host():
    return Host(ctypes.CDLL(str(BUILD / "bench" / "libbench_loops.so")))


def numpy_result(reference):
    return NumPy().enter(reference.trial()).runs[0](1)


@pytest.mark.parametrize("name", WORKLOADS)
def test_weft_is_right_in_one_pass(host, name, monkeypatch):
    monkeypatch.setenv("WEFT_CACHE_DIR", "")  # restored afterwards, since `enter` changes it
    reference, weft = Reference(host, WORKLOADS[name]), Weft("cpu", host.loops)
    with weft.resources:
        entry = weft.enter(reference.trial())
        reference.check(entry.fetch(entry.runs[0](1)))
    if name != "dense":
        assert entry.facts["kernels"] <= (
            2 if name.startswith(("dot", "colsum", "plaquette")) else 1
        )


@pytest.mark.parametrize("name", WORKLOADS)
def test_one_wrong_or_unwritten_element_is_caught(host, name):
    reference = Reference(host, WORKLOADS[name])
    right = np.array(numpy_result(reference), order="C")
    reference.check(right)
    last = right.flat[-1]
    for wrong in (last + 1 + abs(last) / 100, reference.trial().new_output().flat[-1]):
        right.flat[-1] = wrong
        with pytest.raises(Wrong, match="^1 of"):
            reference.check(right)


def test_another_type_or_shape_is_caught(host):
    reference = Reference(host, WORKLOADS["copy"])
    right = numpy_result(reference)
    for other in (right.astype(np.float64), right[None]):
        with pytest.raises(Wrong, match="not float32"):
            reference.check(other)


def test_a_wrong_contestant_gets_no_time(host):
    class Idle:
        def enter(self, trial):
            return Entry([lambda times: trial.new_output()])

    result = race(host, WORKLOADS["triad"], {"weft": Idle()})
    assert not result.milliseconds
    assert "wrong" in result.faults["weft"]


@pytest.mark.parametrize("writes", [0, 2])
def test_the_streaming_loop_reads_and_writes_everything(host, writes):
    host.loops.bench_stream.restype = ctypes.c_float
    arrays = [host.poisoned((101, 16), "float32") for _ in range(3 + writes)]
    for number, array in enumerate(arrays[:3], 1):
        array.fill(number)
    addresses = (ctypes.c_void_p * len(arrays))(*map(address, arrays))
    assert host.loops.bench_stream(addresses, 3, writes, ctypes.c_size_t(101), 1) == 6 * 101 * 16
    assert all((array == 6).all() for array in arrays[3:])


def test_the_floor_is_the_longer_of_two_times():
    assert report.Floor(3.0, 1.0).cells(4.0) == ["3", "memory", "75%"]
    assert report.Floor(1.0, 2.0).cells(4.0) == ["2", "flops", "50%"]


def test_the_mean_is_over_the_fastest_peer_and_leaves_latency_out():
    results = [
        report.Result("a", False, 0, {"weft": 1.0, "numpy": 9.0, "jax": 8.0}),
        report.Result("b", False, 0, {"weft": 2.0, "numpy": 1.0, "jax": 3.0}),
        report.Result("c", False, 0, {"numpy": 1.0}),
        report.Result("d", True, 0, {"weft": 1.0, "numpy": 100.0}),
    ]
    assert report.geometric_mean(results) == (pytest.approx(2.0), 2)


def test_the_chart_draws_a_loss_as_long_as_the_same_win():
    results = [
        report.Result("slow", False, 0, {"weft": 4.0, "jax": 1.0}),
        report.Result("fast", False, 0, {"weft": 1.0, "numpy": 4.0}),
    ]
    _, win, loss = ElementTree.fromstring(chart.draw(results, "a <machine>")).findall("{*}rect")
    assert win.get("width") == loss.get("width")
    assert int(loss.get("x")) + int(loss.get("width")) == int(win.get("x"))
    assert chart.draw([report.Result("alone", False, 0, {"weft": 1.0})], "") is None
