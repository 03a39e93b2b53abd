"""Limits on memory and cores. The control groups are mock trees, laid out as Linux does."""

import os
import subprocess
import sys

import pytest

from ktsat.runtime import cgroups
from ktsat.runtime.memory import free_memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")

MB = 1_000_000
V2 = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
V1 = "40 36 0:36 {} /sys/fs/cgroup/memory rw,relatime - cgroup cgroup rw,memory\n"
V1_UNLIMITED = 9223372036854771712


@pytest.fixture
def system(tmp_path, monkeypatch):
    root = tmp_path / "system"
    monkeypatch.setattr(cgroups, "_SYSTEM", root)

    def lay_out(own, mounts, groups):
        files = {f"sys/fs/cgroup/{name}": text for name, text in groups.items()}
        for name, text in (files | {"proc/self/cgroup": own, "proc/self/mountinfo": mounts}).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"{text}\n")

    return lay_out


@pytest.mark.parametrize("limit", ["memory.max", "memory.high"])
def test_the_least_room_on_the_way_up_counts_with_siblings_and_without_cache(system, limit):
    groups = {
        "slurm/job/step/memory.max": 200 * MB,
        "slurm/job/step/memory.current": 20 * MB,
        "slurm/job/memory.max": "max",
        "slurm/job/memory.high": "max",
        f"slurm/{limit}": 900 * MB,
        "slurm/memory.current": 880 * MB,
        "slurm/memory.stat": f"file {500 * MB}\nshmem {430 * MB}\ninactive_file {40 * MB}\nactive_file {30 * MB}",
        "elsewhere/memory.max": MB,
    }
    system("0::/slurm/job/step", V2, groups)
    assert free_memory() == 90 * MB


def test_version_1_beside_an_empty_version_2(system):
    groups = {
        "memory/job/task/memory.limit_in_bytes": V1_UNLIMITED,
        "memory/job/task/memory.usage_in_bytes": 10 * MB,
        "memory/job/memory.limit_in_bytes": 300 * MB,
        "memory/job/memory.usage_in_bytes": 250 * MB,
        "memory/job/memory.stat": f"inactive_file 0\ntotal_inactive_file {25 * MB}",
    }
    system("5:cpu,cpuacct:/other\n4:memory:/job/task\n0::/", V1.format("/") + V2, groups)
    assert free_memory() == 75 * MB


@pytest.mark.parametrize(("own", "shown"), [("/docker/a b", "/docker/a\\040b"), ("/", "/"), ("/../x", "/")])
def test_a_container_sees_only_its_own_group(system, own, shown):
    groups = {
        "memory/memory.limit_in_bytes": V1_UNLIMITED,
        "memory/memory.usage_in_bytes": 40 * MB,
        "memory/memory.stat": f"hierarchical_memory_limit {100 * MB}",
    }
    system(f"4:memory:{own}", V1.format(shown), groups)
    assert free_memory() == 60 * MB


def test_a_group_over_its_limit_has_no_room_and_nonsense_is_no_limit(system):
    system("0::/a", V2, {"a/memory.high": MB, "a/memory.current": 2 * MB})
    assert free_memory() == 0
    system("0::/a", V2 + "nonsense", {"a/memory.high": "plenty"})
    assert free_memory() > 10 * MB


def test_a_count_in_a_full_group_exits_with_3(system, cli):
    system("0::/job/step", V2, {"job/memory.max": 1000 * MB, "job/memory.current": 999 * MB})
    done = cli("count 8x8 --closed")
    assert done.code == 3
    assert "0.0009 GB allowed" in done.out


@pytest.mark.parametrize("memory", [None, "100G"])
def test_a_count_stops_when_a_sibling_takes_its_memory(system, memory):
    import ktsat

    def sibling_grows(news):
        system("0::/job/step", V2, {"job/memory.current": 990 * MB})

    system("0::/job/step", V2, {"job/memory.max": 1000 * MB, "job/memory.current": 100 * MB})
    result = ktsat.count("8x8", closed=True, memory=memory, progress=sibling_grows)
    assert result.status == "unknown"
    assert "0.01 GB is left" in result.reason


def test_a_survey_starts_a_worker_for_each_core_that_it_may_use():
    program = (
        f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}]); import ktsat, psutil\n"
        "def tell(line): print(sum('LokyProcess' in str(p.cmdline()) for p in psutil.Process().children()))\n"
        "ktsat.survey(rows=2, cols=2, on_line=tell)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "1\n"
