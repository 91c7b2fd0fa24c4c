"""On a real Dask cluster of two processes, on the loopback address."""

import socket
import sys
from fractions import Fraction

import psutil
import pytest

from ruleslawyer import api
from ruleslawyer.analysis.sweep import cluster


def test_a_worker_that_dies_loses_no_point(die, saved):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit="1GB"
        ) as local,
        distributed.Client(local, set_as_default=False),
    ):
        hosts, killed = [psutil.Process(nanny.pid) for nanny in local.workers.values()], []

        def mishap(_):
            die.unlink(missing_ok=True)  # the workers do not have our files
            if not killed and (busy := [host for host in hosts if host.children()]):
                killed.append(busy[0])
                busy[0].kill()

        address = local.scheduler_address
        sweep = api.sweep(die, {"hits": "1..3"}, engine="interpreter", scheduler=address, on_progress=mishap)
    assert killed
    assert (sweep.exit_code, saved()) == (0, [])
    assert [point.measures["win"].exact for point in sweep.points] == [Fraction(n, 6) for n in (1, 2, 3)]


def test_a_cluster_without_workers_is_given_up(die, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 0.5)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local:
        sweep = api.sweep(die, {"hits": "1,2"}, scheduler=local.scheduler_address)
    assert (sweep.exit_code, [point.status for point in sweep.points]) == (3, ["skipped"] * 2)


def test_a_dead_address_is_an_error(verify, die, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        outcome = verify(f"sweep die --vary hits=1 --scheduler tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert outcome.status == 2
    assert "no Dask scheduler answers" in outcome.err


def test_without_the_extra(verify, die, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = verify("sweep die --vary hits=1 --scheduler unused")
    assert outcome.status == 2
    assert "ruleslawyer[cluster]" in outcome.err
