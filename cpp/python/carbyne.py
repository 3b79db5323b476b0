"""Carbyne's tables for pyarrow, through the C library that lies beside this file."""

import ctypes
import datetime
import decimal
import json
import math
import os
import pathlib
import sys

import pyarrow

__all__ = ["Error", "scan", "stream", "create", "write", "delete"]

_library = ctypes.CDLL(str(pathlib.Path(__file__).resolve().with_name("libcarbyne.so")))
_library.carbyne_last_error.restype = ctypes.c_char_p
# Room for an ArrowSchema, which is larger than an ArrowArrayStream.
_Struct = ctypes.c_int64 * 9


class Error(Exception):
    """A failure. Its status is one of carbyne.h."""

    def __init__(self, status, message):
        super().__init__(status, message)
        self.status = status

    def __str__(self):
        return self.args[1]


def scan(location, *, columns=None, where=None, limit=None, version=None, as_of=None):
    """Returns a pyarrow.RecordBatchReader of a table's rows."""
    rows = _Struct()
    options = dict(columns=columns, where=where, limit=limit, version=version, as_of=as_of)
    _check(_library.carbyne_scan(_path(location), _encode(options), rows))
    return pyarrow.RecordBatchReader._import_from_c(ctypes.addressof(rows))


def stream(location, **options):
    """Like scan, but returns a bare Arrow stream in a PyCapsule, which DuckDB filters itself.

    Given a reader, DuckDB pushes filters down to pyarrow, which compares NaN and -0.0 differently.
    """
    return scan(location, **options).__arrow_c_stream__()


def create(location, schema, *, partition_by=None, properties=None):
    """Creates an empty table with the fields of a pyarrow.Schema."""
    exported = _Struct()
    options = _encode(dict(partition_by=partition_by, properties=properties))
    path = _path(location)
    schema._export_to_c(ctypes.addressof(exported))
    _check(_library.carbyne_create(path, options, exported))


def write(location, rows, *, overwrite=False, label=None):
    """Commits anything that gives an Arrow stream, such as a DataFrame, and counts its rows."""
    exported, written = _Struct(), ctypes.c_int64()
    options = _encode(dict(overwrite=overwrite, label=label))
    path = _path(location)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(rows, pandas.DataFrame) and not any(rows.index.names):
        # After a filter or a sort, pyarrow would export the unnamed index as a column.
        rows = rows.reset_index(drop=True)
    pyarrow.RecordBatchReader.from_stream(rows)._export_to_c(ctypes.addressof(exported))
    _check(_library.carbyne_write(path, options, exported, ctypes.byref(written)))
    return written.value


def delete(location, where):
    """Deletes the rows for which a condition is true, and counts them."""
    deleted = ctypes.c_int64()
    _check(_library.carbyne_delete(_path(location), _encode(where), ctypes.byref(deleted)))
    return deleted.value


def _check(status):
    if status:
        raise Error(status, _library.carbyne_last_error().decode())


def _path(location):
    path = os.fspath(location).encode()
    if b"\0" in path:
        raise ValueError("A location cannot hold a NUL character.")
    return path


def _encode(request):
    return json.dumps(_plain(request)).encode()


def _plain(value):
    """Spells as text what JSON has no value for."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return str(value)
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    # tolist converts NumPy's numbers and arrays, and pandas' series, to plain Python values.
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
