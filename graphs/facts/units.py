"""The ways of writing a unit, and what each is worth in others of its measure."""

import re
from typing import NamedTuple


class _Unit(NamedTuple):
    spellings: str
    measure: str = ""  # for one that can be converted
    size: float = 1


_DAY = 86_400
_UNITS = {
    "%": _Unit("%|per ?cent"),
    "$": _Unit("(?:US )?dollars?|USD"),
    "£": _Unit("pounds?|GBP"),
    "€": _Unit("euros?|EUR"),
    # Not converted, since a rise of 2 °C is not a temperature of 35.6 °F.
    "°C": _Unit("[°º] ?C|degrees? (?:C|[Cc]elsius|[Cc]entigrade)"),
    "°F": _Unit("[°º] ?F|degrees? (?:F|[Ff]ahrenheit)"),
    "km/h": _Unit("km/h|kph|(?:km|kilomet(?:re|er)s?) (?:an|per) hour", "speed"),
    "mph": _Unit("mph|miles? (?:an|per) hour", "speed", 1.609344),
    "km²": _Unit(r"km[2²]|(?:square|sq\.?) (?:km|kilomet(?:re|er)s?)", "area", 100),
    "square miles": _Unit(r"(?:square|sq\.?) mi(?:les?)?", "area", 258.9988),
    "hectares": _Unit("ha|hectares?", "area"),
    "acres": _Unit("acres?", "area", 0.4046856),
    "millimetres": _Unit("mm|millimet(?:re|er)s?", "length", 0.001),
    "centimetres": _Unit("cm|centimet(?:re|er)s?", "length", 0.01),
    "metres": _Unit("m|met(?:re|er)s?", "length"),
    "kilometres": _Unit("km|kilomet(?:re|er)s?", "length", 1000),
    "inches": _Unit("inch(?:es)?", "length", 0.0254),
    "feet": _Unit("ft|foot|feet", "length", 0.3048),
    "miles": _Unit("mi|miles?", "length", 1609.344),
    "milligrams": _Unit("mg|milligrams?", "mass", 0.001),
    "grams": _Unit("g|grams?", "mass"),
    "kilograms": _Unit("kg|kilos?|kilograms?", "mass", 1000),
    "tonnes": _Unit("tonnes?|metric tons?", "mass", 1e6),
    "millilitres": _Unit("m[lL]|millilit(?:re|er)s?", "volume", 0.001),
    "litres": _Unit("lit(?:re|er)s?", "volume"),
    "seconds": _Unit("secs?|seconds?", "time"),
    "minutes": _Unit("mins?|minutes?", "time", 60),
    "hours": _Unit("hrs?|hours?", "time", 3600),
    "days": _Unit("days?", "time", _DAY),
    "weeks": _Unit("weeks?", "time", 7 * _DAY),
    "months": _Unit("months?", "time", 30.44 * _DAY),
    "years": _Unit("yrs?|years?", "time", 365.25 * _DAY),
    "parts per million": _Unit("ppmv?|parts per million"),
}
ANY_UNIT = rf"(?:{'|'.join(unit.spellings for unit in _UNITS.values())})(?![\w²³])"


def unit_named(spelling: str) -> str:
    return next(name for name, unit in _UNITS.items() if re.fullmatch(unit.spellings, spelling))


def rate(kind: str, to: str) -> float | None:
    """What one of a kind is worth in another. None if they measure different things."""
    one, other = _UNITS.get(kind), _UNITS.get(to)
    if one and other and one.measure and one.measure == other.measure:
        return one.size / other.size
    return 1 if kind == to else None
