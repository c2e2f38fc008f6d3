"""The outlines of markers, one unit across."""

import math
from functools import cache

import skia

# Each form, with how often it is used and the class that the network should give it.
FORMS = {
    "circle": (9, "circle"),
    "square": (5, "square"),
    "diamond": (2.2, "diamond"),
    "thin-diamond": (0.6, "diamond"),
    "triangle-up": (3, "triangle-up"),
    "triangle-down": (2, "triangle-down"),
    "triangle-left": (0.9, "triangle-left"),
    "triangle-right": (0.9, "triangle-right"),
    "plus": (1.6, "plus"),
    "thick-plus": (0.6, "plus"),
    "cross": (1.6, "cross"),
    "thick-cross": (0.7, "cross"),
    "star": (1.4, "star"),
    "asterisk": (0.8, "star"),
    "pentagon": (0.5, "other"),
    "hexagon": (0.3, "other"),
    "tripod": (0.15, "other"),
    "bow-tie": (0.2, "other"),
    "hourglass": (0.2, "other"),
    "dash": (0.15, "other"),
}
# Forms made of strokes: the angle of the first ray, and the number of rays.
RAYS = {"plus": (0, 4), "cross": (45, 4), "asterisk": (0, 8), "tripod": (90, 3)}
TURNS = {"triangle-right": 90, "triangle-down": 180, "triangle-left": 270, "thick-cross": 45}


def _ring(count: int, start: float, *radii: float) -> list[tuple[float, float]]:
    angles = [math.radians(start + 360 * index / count) for index in range(count)]
    return [
        (radii[index % len(radii)] * math.cos(angle), radii[index % len(radii)] * math.sin(angle))
        for index, angle in enumerate(angles)
    ]


def _corners(form: str, balanced: bool) -> list[tuple[float, float]]:
    if form.startswith("triangle"):
        return _ring(3, -90, 0.6) if balanced else [(0, -0.5), (0.5, 0.5), (-0.5, 0.5)]
    if form in ("thick-plus", "thick-cross"):
        arm = [complex(0.55, -0.17), complex(0.55, 0.17), complex(0.17, 0.17)]
        turned = [corner * 1j**quarter for quarter in range(4) for corner in arm]
        return [(corner.real, corner.imag) for corner in turned]
    return {
        "square": _ring(4, 45, 0.66),
        "diamond": _ring(4, 0, 0.62),
        "thin-diamond": _ring(4, 0, 0.4, 0.66),
        "star": _ring(10, -90, 0.62, 0.25),
        "pentagon": _ring(5, -90, 0.55),
        "hexagon": _ring(6, -90, 0.55),
        "bow-tie": [(-0.5, -0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, 0.5)],
        "hourglass": [(-0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (0.5, -0.5)],
        "dash": [(-0.55, -0.15), (0.55, -0.15), (0.55, 0.15), (-0.55, 0.15)],
    }[form]


@cache
def outline(form: str, balanced: bool) -> skia.Path:
    """A `balanced` triangle has its centroid on the point; others the middle of their box."""
    path = skia.Path()
    if form == "circle":
        path.addCircle(0, 0, 0.5)
    elif form in RAYS:
        start, count = RAYS[form]
        for x, y in _ring(count, start, 0.65 if form == "cross" else 0.55):
            path.moveTo(0, 0).lineTo(x, y)
    else:
        path.addPoly([skia.Point(*corner) for corner in _corners(form, balanced)], True)
        path.transform(skia.Matrix.RotateDeg(TURNS.get(form, 0)))
    return path
