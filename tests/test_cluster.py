"""Training and comparing on a real Dask cluster, which loses a worker midway."""

import json
import os
import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from rasa.shared.exceptions import InvalidConfigException

from benchmarks.servers import Server, free_port
from rasa_rl_policies.comparison.runs import Job
from rasa_rl_policies.storage.team import load_team_from_model
from rasa_rl_policies.training.workers import processes
from tests.projects import BIKE_TASKS, REPAIR_TASK
from tests.test_compare import compare


@pytest.fixture
def cluster(tmp_path_factory):
    def started(program, port, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
        quietly = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        server = Server([*command, *quietly], port, cwd=tmp_path_factory.mktemp(program))
        return servers.enter_context(server)

    with ExitStack() as servers:
        port = free_port()
        address = f"tcp://127.0.0.1:{port}"
        started("scheduler", port, "--port", port)
        for port in free_port(), free_port():
            started("worker", port, address, "--worker-port", port, "--nthreads", 1, "--no-nanny")
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2)
            yield client


def losing_a_worker(client, work):
    def kill_a_busy_one():
        deadline = time.monotonic() + 120
        while not (busy := [worker for worker, jobs in client.call_stack().items() if jobs]):
            assert time.monotonic() < deadline, "no job reached the cluster"
            time.sleep(0.02)
        os.kill(processes[busy[0]], signal.SIGKILL)

    processes = client.run(os.getpid)
    with ThreadPoolExecutor() as background:
        killing = background.submit(kill_a_busy_one)
        result = work()
        killing.result()
    assert len(client.nthreads()) == 1
    return result


def test_a_cluster_trains_the_same_agents_as_one_process(shop, cluster):
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    shop.configure("DCDAPolicy", epochs=5, random_seed=7, scheduler=cluster.scheduler.address)
    apart = load_team_from_model(losing_a_worker(cluster, shop.train)).networks
    shop.configure("DCDAPolicy", epochs=5, random_seed=7, workers=1)
    shutil.rmtree(Path(shop.cache, "rl_agents"))
    here = load_team_from_model(shop.train()).networks
    assert [network.tasks for network in apart] == [("bike",), ("repair",)]
    for first, second in zip(apart, here):
        assert all(map(np.array_equal, first.weights, second.weights))


def test_a_cluster_compares_as_one_machine_does(shop, cluster):
    def report(*where):
        arguments = "--seeds", 2, "--dialogues", 10, "--error-rates", 0.3, "--json"
        done = compare(shop.folder, "config.yml", *arguments, *where)
        assert done.returncode == 0, done.stderr
        untimed = {"training_seconds": None, "prediction_milliseconds": None}
        return [config | untimed for config in json.loads(done.stdout)["configs"]]

    shop.configure("DCDAPolicy", epochs=2)
    there = "--scheduler", cluster.scheduler.address, "--out", "there"
    assert losing_a_worker(cluster, lambda: report(*there)) == report("--workers", 1)


def test_a_scheduler_that_is_not_there_is_named(shop):
    shop.configure("DCDAPolicy", epochs=1, random_seed=7, scheduler="nonsense://127.0.0.1:1")
    with pytest.raises(InvalidConfigException, match="cannot reach the Dask scheduler at nonsense"):
        shop.train()


def test_a_job_that_two_workers_were_given_is_done_once(tmp_path):
    def work():
        with (tmp_path / "starts").open("a") as starts:
            starts.write("x")
        time.sleep(2)
        return {}

    job = Job("slow", tmp_path / "result.json", work)
    with processes(2) as executor:
        list(executor.map(job.run, [tmp_path] * 2))
    assert (tmp_path / "starts").read_text() == "x"
