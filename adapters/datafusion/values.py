"""Values, between the protocol and Arrow."""

import math
import re
from decimal import Decimal
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]

Message = dict[str, Any]
Row = list[Any]

MS_PER_DAY = 86_400_000
SAFE_INTEGER = 2**53 - 1
# A double gives back any decimal of up to this many digits.
SAFE_DIGITS = 15
# DataFusion has no DECIMAL of any scale. This one leaves room to multiply.
BARE_DECIMAL = (22, 8)

# Each of relcheck's types as DataFusion's DDL spells it, and as Arrow holds it.
TYPES = {
    "BOOLEAN": ("BOOLEAN", pa.bool_()),
    "TINYINT": ("TINYINT", pa.int8()),
    "SMALLINT": ("SMALLINT", pa.int16()),
    "INTEGER": ("INTEGER", pa.int32()),
    "BIGINT": ("BIGINT", pa.int64()),
    "REAL": ("REAL", pa.float32()),
    "DOUBLE": ("DOUBLE", pa.float64()),
    "DATE": ("DATE", pa.date32()),
    "TIMESTAMP": ("TIMESTAMP", pa.timestamp("ns")),
}
TEXT = ("VARCHAR", pa.string_view())


class DataError(Exception):
    """These rows cannot be sent, or this result cannot be read."""


def column_type(name: str) -> tuple[str, Any]:
    if name.startswith("DECIMAL"):
        precision, scale = [int(size) for size in re.findall(r"-?\d+", name)] or BARE_DECIMAL
        arrow = pa.decimal128 if precision <= 38 else pa.decimal256
        return f"DECIMAL({precision}, {scale})", arrow(precision, scale)
    return TYPES.get(name.partition("(")[0], TEXT)


def arrow_column(values: Row, arrow_type: Any) -> Any:
    """Through text, which Arrow reads exactly or not at all."""
    try:
        return pa.array([None if value is None else str(value) for value in values], pa.string()).cast(
            arrow_type
        )
    except pa.ArrowInvalid as error:
        raise DataError(str(error)) from error


def _exact(value: Decimal) -> object:
    text = f"{value:f}"
    if value == value.to_integral_value():
        return int(value) if abs(value) <= SAFE_INTEGER else text.partition(".")[0]
    text = text.rstrip("0")
    return float(text) if len(text.lstrip("-0").replace(".", "")) <= SAFE_DIGITS else text


def _value(value: object) -> object:
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, (int, Decimal)):
        return _exact(Decimal(value))
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value).replace("inf", "Infinity").replace("nan", "NaN")
    if isinstance(value, pa.MonthDayNano):
        return value.months or value.days * MS_PER_DAY + value.nanoseconds / 1e6
    return str(value)


def _values(column: Any) -> Row:
    if pa.types.is_duration(column.type):
        micros = column.cast(pa.duration("us"), safe=False).cast(pa.int64()).to_pylist()
        return [None if count is None else count / 1000 for count in micros]
    if pa.types.is_date(column.type) or pa.types.is_time(column.type) or pa.types.is_timestamp(column.type):
        return [
            text and re.sub(r"(\.\d*[1-9])0+$|\.0+$", r"\1", text)
            for text in column.cast(pa.string()).to_pylist()
        ]
    return [_value(value) for value in column.to_pylist()]


def result_rows(batches: list[Any]) -> list[Row]:
    return [list(row) for batch in batches for row in zip(*map(_values, batch.columns))]
