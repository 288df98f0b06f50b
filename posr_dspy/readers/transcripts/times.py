"""Times in every usual spelling. What one value means often shows only beside the others."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from posr_dspy.readers.options import TimeUnit
from posr_dspy.readers.tables import MISSING, parse_number

Times = list[float | None]

#: A time as it stands in running text: 4:05, 1:04:05.250 or 2:05 PM, but not the `am` of `am I right`.
CLOCK = r"\d{1,3}[:;]\d\d(?:[:;]\d\d){0,2}(?:[.,]\d{1,6})?(?: {0,2}(?!am (?:I\b|[a-z]))[AaPp]\.?[Mm]\.?)?"
DATE = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:[A-Z][a-z]{2,8} \d\d?,|\d\d? [A-Z][a-z]{2,8}) 20\d\d)"

_CLOCK = re.compile(
    r"(?:(\d{1,3}):)?(\d{1,4}):(\d\d?)(?:[.,](\d{1,9})|:(\d{2,3}))? ?(?:([ap])\.?m\.?)?", re.I
)
_SPAN = re.compile(
    r"(?:PT)?(?:(\d{1,9}) ?h[a-z]* ?)?(?:(\d{1,9}) ?m(?!s)[a-z]* ?)?(?:(\d{1,9}(?:[.,]\d+)?) ?(m?)s[a-z]*)?",
    re.I,
)
_DAY = 86_400
_SCALES = {"s": 1.0, "ms": 0.001, "min": 60.0}
# No recording offset starts this late, so a first time past it is the time of day.
LATEST_OFFSET = 5 * 3600
# Nobody speaks faster. A reading of the times that would need it is the wrong one.
_WORDS_A_SECOND = 8


class BadTime(ValueError):
    """The value at `index` is not a time like the others."""

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.index = index


class AmbiguousTimes(ValueError):
    """Nothing shows whether 14:05 is a time of day, or minutes and seconds."""


def parse_times(
    cells: Sequence[str], words: int, unit: TimeUnit | None = None, time_of_day: bool = False
) -> tuple[Times, str]:
    """Seconds for each cell, and a phrase that says how they were read.

    `cells` hold each line's start and end in turn, and `words` is how many were said in that time.
    Recording offsets stay as written. Dates and times of day count from the first.
    For 14:05, `unit` is that of the 05.
    """
    known = [index for index, cell in enumerate(cells) if len(cell) > 4 or cell.lower() not in MISSING]
    times: Times = [None] * len(cells)
    if not known:
        return times, "none"
    values = [cells[index] for index in known]
    try:
        if re.search(rf"{DATE},?[\sT]+\d|[A-Za-z]{{3}}.*\d{{4}}|^\d{{8}}T", values[0][:60]):
            seconds, reading = _dates(values), "dates and times, counted from the first line"
        elif any(":" in value or ";" in value for value in values):
            if not time_of_day and all(re.fullmatch(r"([01]?\d|2[0-3]):\d\d", value) for value in values):
                time_of_day = unit == "min" if unit else _are_hours(values, words, any(cells[1::2]))
            seconds, reading = _clocks(values, time_of_day)
        else:
            seconds, reading = _numbers(values, words, unit)
    except BadTime as error:
        raise BadTime(known[error.index]) from None
    for index, value in zip(known, seconds, strict=True):
        times[index] = value
    return times, reading


def _dates(values: Sequence[str]) -> list[float]:
    try:
        moments = list(map(datetime.fromisoformat, values))
        return [(moment - moments[0]).total_seconds() for moment in moments]
    except (ValueError, TypeError):
        pass
    # 03/04/2026 has two readings. Only differences matter, and the right one keeps the lesson short.
    readings = [_written_dates(values, day_first) for day_first in (False, True)]
    return min(readings, key=lambda seconds: max(seconds) - min(seconds))


def _written_dates(values: Sequence[str], day_first: bool) -> list[float]:
    from dateutil.parser import parse

    moments: list[datetime] = []
    for index, value in enumerate(values):
        try:
            if ":" not in value:
                raise ValueError
            day = moments[-1].replace(second=0, microsecond=0) if moments else None
            moments.append(parse(value[:60], dayfirst=day_first, default=day, ignoretz=True))
        except (ValueError, ArithmeticError):
            raise BadTime(index) from None
    return [(moment - moments[0]) / timedelta(seconds=1) for moment in moments]


def _are_hours(values: Sequence[str], words: int, has_ends: bool) -> bool:
    """Whether times such as 14:05 are hours and minutes, going by the pace of the talk if they were not."""
    as_hours = [3600 * int(value[:-3]) + 60 * int(value[-2:]) for value in values]
    if as_hours[0] < 3600 or len(values) < 2:
        return False
    length = max(from_first(as_hours)) / 60
    if as_hours[0] < LATEST_OFFSET:
        return words > _WORDS_A_SECOND * length + 20
    # Turns often share a minute, and seldom a second. A 24-hour clock writes 09:05, not 9:05.
    ties = not has_ends and len(values[0]) == 5 and 4 * len(set(values)) <= 3 * len(values)
    passes_midnight = as_hours[0] - as_hours[-1] > _DAY / 2
    if 2 * words > _WORDS_A_SECOND * length:
        return True
    if length >= 180:
        return False
    if ties or passes_midnight:
        return True
    raise AmbiguousTimes  # a long lesson, or a short stretch from the middle of a recording


def _clocks(values: Sequence[str], time_of_day: bool) -> tuple[list[float], str]:
    parts = []
    for index, value in enumerate(values):
        value = " ".join(value.strip("[]()Z").removeprefix("0 days").replace(";", ":").split())
        if not (match := _CLOCK.fullmatch(value) or _CLOCK.fullmatch(f"0:{value}")):
            raise BadTime(index)
        parts.append(match.groups(""))
    frames = [int(part[4]) for part in parts if len(part[4]) == 2]
    rate = next((rate for rate in (25, 30, 50, 60) if max(frames, default=0) < rate), 100)

    short = sum(not part[0] for part in parts)
    seconds: list[float] = []
    for hours, minutes, second, fraction, frame, half in parts:
        if short and int(hours or 0) >= 24 and not int(second):
            hours, minutes, second = "", hours, minutes  # Excel makes 24:10:00 of a typed 24:10
        if half and not hours:
            hours, minutes, second = minutes, second, "0"
        hour = int(hours or 0) % 12 + 12 * (half in "pP") if half else int(hours or 0)
        rest = int(frame) / (rate if len(frame) == 2 else 1000) if frame else float(f"0.{fraction}")
        seconds.append(hour * 3600 + int(minutes) * 60 + int(second) + rest)
        if short == len(parts) and len(fraction) == 1 and len(seconds) > 1:
            # Excel saves times with fractions as 59:58.5, and drops their hours.
            seconds[-1] += max(seconds[-2] - seconds[-1] + 600, 0) // 3600 * 3600

    if time_of_day and all(not (part[0] or part[3] or part[5]) for part in parts):
        seconds = [value * 60 for value in seconds]  # 14:05 is hours and minutes
    if time_of_day or seconds[0] >= LATEST_OFFSET or any(part[5] for part in parts):
        return from_first(seconds), "times of day, counted from the first line"
    reading = f"timecodes at {rate} frames a second" if frames else "offsets into the recording"
    return [round(value, 3) for value in seconds], reading


def from_first(seconds: Sequence[float]) -> list[float]:
    """Count from the first, past midnight, and past one o'clock on a 12-hour clock."""
    counted = [0.0]
    for before, after in pairwise(seconds):
        turn = _DAY / 2 if max(before, after) < 13 * 3600 else _DAY
        # A step back of up to an hour is an overlap. A longer one is the clock going round.
        counted.append(round(counted[-1] + (after - before + 3600) % turn - 3600, 3))
    return counted


def _without_thousands_marks(values: Sequence[str], unit: TimeUnit | None) -> Sequence[str]:
    """1,250 has a thousands mark where the other values show it: 980, 2000 or 1,250.5."""
    grouped = {value for value in values if re.fullmatch(r"[1-9]\d{0,2}([,.]\d{3})+", value)}
    rest = [value for value in values if value not in grouped]
    if any(re.fullmatch(r"[\d,]+\.\d+", value) for value in rest):
        return [value.replace(",", "") if value in grouped else value for value in values]
    large = [value for value in rest if len(value) > 2]
    if all(map(str.isdecimal, rest)) and (unit == "ms" or (not unit and 4 * len(large) >= len(grouped))):
        return [re.sub("[,.]", "", value) for value in values]
    return values


def span_seconds(value: str) -> float | None:
    """The length of `1m15s`, `PT1M15S` or `1 minute 15 seconds`."""
    span = _SPAN.fullmatch(value)
    if not (span and any(span.groups())):
        return None
    rest = (parse_number(span[3] or "0") or 0) / (1000 if span[4] else 1)
    return int(span[1] or 0) * 3600 + int(span[2] or 0) * 60 + rest


def _numbers(values: Sequence[str], words: int, unit: TimeUnit | None) -> tuple[list[float], str]:
    values = _without_thousands_marks(values, unit)
    numbers = []
    for index, value in enumerate(values):
        number = parse_number(value)
        if number is None:
            number, unit = span_seconds(value), "s"
        if number is None or abs(number) > 1e15:
            raise BadTime(index)
        numbers.append(number)

    first, length = numbers[0], max(numbers) - min(numbers)
    if first > 1e9:
        scale = 0.001 if first > 1e11 else 1
        return [round((n - first) * scale, 3) for n in numbers], "Unix times, counted from the first line"
    if unit is None and 0 < length < 0.5 and words > 10 * _WORDS_A_SECOND * length + 20:
        origin = first if first * _DAY >= LATEST_OFFSET else 0
        return [
            round((n - origin) * _DAY, 3) for n in numbers
        ], "fractions of a day, as spreadsheets keep them"
    if unit is None:
        whole = all(number.is_integer() for number in numbers)
        unit = "ms" if (whole or length > _DAY) and length / 1000 * _WORDS_A_SECOND >= max(words, 4) else "s"
    reading = {"s": "seconds", "ms": "milliseconds", "min": "minutes"}[unit]
    return [round(number * _SCALES[unit], 3) for number in numbers], reading
