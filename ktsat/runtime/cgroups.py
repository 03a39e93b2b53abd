"""The limits on memory that Linux sets for a container, a Slurm job or a systemd unit.

A process is in a control group, which is a folder within other groups. The limit of each one holds for all the
processes below it together, so the room that is left is the least on the way up.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_SYSTEM = Path("/")  # Where /proc and /sys are.


class _Version(NamedTuple):
    """What one version of cgroups calls things."""

    limit_files: tuple[str, ...]
    usage_file: str
    reclaimable: tuple[str, ...]  # In memory.stat: the cache that the system drops before it kills.


_V1 = _Version(
    ("memory.limit_in_bytes",), "memory.usage_in_bytes", ("total_inactive_file", "total_active_file")
)
# Above memory.high a process is not killed, but slowed to a standstill.
_V2 = _Version(
    ("memory.max", "memory.high"), "memory.current", ("inactive_file", "active_file", "slab_reclaimable")
)


class _Mount(NamedTuple):
    """A folder that shows one group, with all the groups within it."""

    version: _Version
    group: str
    folder: Path


def room_in_groups(resident: int) -> Iterator[int]:
    """The bytes left under each limit. Where a group does not tell its use, `resident` stands in."""
    own_groups = _own_groups()
    for mount in _mounts():
        if mount.version in own_groups:
            for folder in _way_up(own_groups[mount.version], mount):
                yield from _room_in(folder, mount.version, resident)


def _own_groups() -> dict[_Version, str]:
    groups = {}
    for controllers, group in re.findall(r"^\d+:([^:\n]*):(.*)$", _text(_SYSTEM / "proc/self/cgroup"), re.M):
        if not controllers:
            groups[_V2] = group
        elif "memory" in controllers.split(","):
            groups[_V1] = group
    return groups


def _mounts() -> Iterator[_Mount]:
    pattern = r"^\S+ \S+ \S+ (\S+) /(\S*) .* - (cgroup2?) \S* (\S+)$"
    for group, place, kind, options in re.findall(pattern, _text(_SYSTEM / "proc/self/mountinfo"), re.M):
        folder = _SYSTEM / _unescaped(place)
        if kind == "cgroup2":
            yield _Mount(_V2, _unescaped(group), folder)
        elif "memory" in options.split(","):
            yield _Mount(_V1, _unescaped(group), folder)


def _unescaped(path: str) -> str:
    """The list of mounts writes a space or a backslash in octal."""
    return re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), path)


def _way_up(group: str, mount: _Mount) -> list[Path]:
    """The folders of the group and of those around it, as far as the mount shows them."""
    path = PurePosixPath(group)
    if not path.is_relative_to(mount.group) or ".." in path.parts:
        return [mount.folder]  # A container may show its own group under another name.
    within = path.relative_to(mount.group)
    return [mount.folder / each for each in (within, *within.parents)]


def _room_in(folder: Path, version: _Version, resident: int) -> Iterator[int]:
    stats = {name: int(size) for name, size in re.findall(r"(\w+) (\d+)", _text(folder / "memory.stat"))}
    limits = [_number(folder / name) for name in version.limit_files]
    limits.append(stats.get("hierarchical_memory_limit"))  # Version 1 tells of groups that are out of sight.
    usage = _number(folder / version.usage_file)
    cache = sum(stats.get(name, 0) for name in version.reclaimable)
    used = resident if usage is None else max(0, usage - cache)
    for limit in limits:
        if limit is not None:
            yield limit - used


def _number(path: Path) -> int | None:
    """None if the file is missing, or says "max"."""
    text = _text(path).strip()
    return int(text) if text.isdecimal() else None


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape")
    except OSError:
        return ""
