"""The game's own queries of a world's meshes."""
import dataclasses
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import Records, Vectors, address, as_numbers, as_vectors, dtype_of, links_from, points_from
from ._enums import NavVerdict
from ._session import Session
from ._values import Link, Vec3, vector_of

_QUERY = dtype_of(raw.copse_nav_query)
_ANSWER = dtype_of(raw.copse_nav_answer)
_NOWHERE = Vec3(0, 0, 0)


class NavAnswer(NamedTuple):
    """`point` is where a path, ray or move ends, or the point that was found. Only a path has waypoints and links,
    and only a ray that was stopped has a normal."""
    verdict: NavVerdict
    point: Vec3
    waypoints: Vectors
    links: list[Link]
    normal: Vec3


class NavAnswers:
    """The answers to a batch, as arrays. Index it or iterate over it to get each as a NavAnswer."""

    def __init__(self, records: Records) -> None:
        self.verdicts: NDArray[np.int32] = records["verdict"]
        """A NavVerdict for each query."""
        self.points: Vectors = records["point"]
        """Where each path, ray or move ends, or the point that was found."""
        self._paths: dict[int, tuple[Vectors, list[Link]]] = {}
        self._normals: dict[int, Vec3] = {}

    def __len__(self) -> int:
        return len(self.verdicts)

    def __getitem__(self, index: int) -> NavAnswer:
        index = range(len(self))[operator.index(index)]
        waypoints, links = self._paths.get(index) or (points_from(None, 0), [])
        return NavAnswer(NavVerdict(int(self.verdicts[index])), Vec3(*self.points[index].tolist()), waypoints, links,
                         self._normals.get(index, _NOWHERE))

    def __iter__(self) -> Iterator[NavAnswer]:
        return (self[index] for index in range(len(self)))


@dataclasses.dataclass(frozen=True)
class Navigation:
    """Queries for agents of one size and filter, which `World.nav` gives. Each takes one round trip for its batch.

    A batch is an (n, 3) array of points. Where one point or number is given instead, it stands for all."""
    _session: Session
    _radius: float = 0
    _half_height: float = 0
    _filter: str | None = None

    def using(self, *, radius: float = 0, half_height: float = 0, filter: str | None = None) -> "Navigation":
        """The same queries on the mesh for this size, by default 34 cm and 88 cm, and with this filter."""
        return Navigation(self._session, radius, half_height, filter)

    def _ask(self, function: Any, starts: ArrayLike, ends: ArrayLike = _NOWHERE, within: ArrayLike = 0,
             seeds: ArrayLike = 0) -> tuple[NavAnswers, Records]:
        points = {"from_": as_vectors(starts, "starts"), "to": as_vectors(ends, "ends")}
        numbers = {"range": as_numbers(within, np.float32, "within"), "seed": as_numbers(seeds, np.uint64, "seeds")}
        shape = np.broadcast_shapes((1,), *(each.shape[:-1] for each in points.values()),
                                    *(each.shape for each in numbers.values()))
        queries, records = np.zeros(shape, _QUERY).reshape(-1), np.zeros(shape, _ANSWER).reshape(-1)
        for field, values in (points | numbers).items():
            queries[field] = values
        queries["radius"], queries["half_height"] = self._radius, self._half_height
        queries["filter"] = self._session._optional_name(self._filter)
        self._session._call(function, address(queries), len(queries), address(records))
        return NavAnswers(records), records

    def find_paths(self, starts: ArrayLike, goals: ArrayLike) -> NavAnswers:
        """Finds paths, with their waypoints and links. One that stops short of its goal is PARTIAL."""
        session, library = self._session, self._session._library
        with session._lock:
            answers, records = self._ask(library.copse_find_paths, starts, goals)
            for index, (items, count) in enumerate(records["waypoints"].tolist()):
                links = links_from(session._read(library.copse_answer_links, index))
                answers._paths[index] = points_from(items, count), links
        return answers

    def find_path(self, start: ArrayLike, goal: ArrayLike) -> NavAnswer:
        """Finds one path."""
        answer, = self.find_paths(start, goal)
        return answer

    def paths_exist(self, starts: ArrayLike, goals: ArrayLike) -> NavAnswers:
        """YES where a complete path exists."""
        return self._ask(self._session._library.copse_paths_exist, starts, goals)[0]

    def raycasts(self, starts: ArrayLike, ends: ArrayLike) -> NavAnswers:
        """YES where the straight walk arrives. Otherwise it gives where the walk stopped, and that edge's normal."""
        session, library = self._session, self._session._library
        with session._lock:
            answers = self._ask(library.copse_raycasts, starts, ends)[0]
            for index in np.flatnonzero(answers.verdicts == NavVerdict.NO).tolist():
                answers._normals[index] = vector_of(session._read(library.copse_answer_normal, index))
        return answers

    def sight_rays(self, starts: ArrayLike, ends: ArrayLike) -> NavAnswers:
        """YES where no triangle of the level, and no volume of a closed area, lies in between."""
        return self._ask(self._session._library.copse_sight_rays, starts, ends)[0]

    def move_along_surface(self, starts: ArrayLike, ends: ArrayLike) -> NavAnswers:
        """Steps towards each end, and slides along the walls in the way."""
        return self._ask(self._session._library.copse_move_along_surface, starts, ends)[0]

    def nearest_points(self, places: ArrayLike, within: ArrayLike = 0) -> NavAnswers:
        """The nearest points on the mesh, within a distance or by default close by."""
        return self._ask(self._session._library.copse_nearest_points, places, within=within)[0]

    def random_points(self, places: ArrayLike, seeds: ArrayLike, within: ArrayLike = 0) -> NavAnswers:
        """Points that can be reached from the places, within a distance or by default anywhere. The same seed gives
        the same point."""
        return self._ask(self._session._library.copse_random_points, places, within=within, seeds=seeds)[0]

    def set_area_open(self, area: str, is_open: bool) -> None:
        """Writes an input that opens or closes a named area, such as a door, for every agent of this world."""
        self._session._call(self._session._library.copse_set_area_open, self._session.name_of(area), is_open)
