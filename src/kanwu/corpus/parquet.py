"""Parquet. The other columns pass through as Arrow arrays, and never become Python values."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import count, groupby
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from kanwu.corpus.table import Columns, Row, Table, select
from kanwu.errors import KanwuError
from kanwu.text.edit import Edit

_BATCH_ROWS = 1024
_BATCH_BYTES = 8 << 20
_GROUP_BYTES = 64 << 20
_TEXT = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
_NUMBERS: dict[object, pa.DataType] = {int: pa.int64(), float: pa.float64()}
_EDITS = pa.list_(pa.struct((f.name, _NUMBERS.get(f.type, pa.string())) for f in fields(Edit)))
_SCHEMAS = (b"ARROW:schema", b"org.apache.spark.sql.parquet.row.metadata")
"""Keys of the metadata that list the old columns, and would hide the new ones."""
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}


class Parquet(Table):
    unit = "row"

    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path, columns)
        with self._open() as source:
            schema = source.schema_arrow
        columns.require_new(schema.names.__contains__)
        paths = [[each] if each in schema.names else each.split(".") for each in columns.fields]
        self._read = list(dict.fromkeys(keys[0] for keys in paths))
        self._types = [
            _mirrored(pa.struct(schema), keys, leaf)
            for keys in paths
            for leaf in (pa.string(), _EDITS)
        ]

    @contextmanager
    def _open(self, int96: str = "us") -> Iterator[pq.ParquetFile]:
        try:
            with (
                self.path.open("rb") as file,
                # With a buffer, a row group is read a page at a time and not whole.
                pq.ParquetFile(
                    file, buffer_size=1 << 16, pre_buffer=False, coerce_int96_timestamp_unit=int96
                ) as source,
            ):
                yield source
        except (pa.ArrowException, OSError) as error:
            if getattr(error, "errno", None):  # Arrow's own OSErrors, for damage, have none.
                raise
            raise KanwuError(f"cannot be read as Parquet: {error}") from error

    def rows(self) -> Iterator[Row]:
        size, numbers = self.path.stat().st_size, count(1)
        with self._open() as source:
            total = source.metadata.num_rows
            for _, batch in _batches(source, self._read):
                for scalar, number in zip(batch.to_struct_array(), numbers, strict=False):
                    reach = size * number // total
                    try:
                        record = scalar.as_py()
                    except UnicodeError:
                        yield Row(number, reach, [], "has bytes that are not UTF-8")
                    else:
                        yield Row(number, reach, [select(record, f) for f in self.columns.fields])

    def write(self, file: BinaryIO, rows: Iterable[tuple[Row, list[Any]]]) -> None:
        int96 = self._int96_unit()
        with self._open(int96 or "us") as source:
            old, first = source.schema_arrow, source.metadata
            added = map(pa.field, self.columns.added, self._types, strict=True)
            schema = pa.schema([*old, *added], _kept(old.metadata) or None)
            codec = first.row_group(0).column(0).compression if first.num_row_groups else "SNAPPY"
            with pq.ParquetWriter(
                file,
                schema,
                compression=_CODECS.get(codec, codec),
                use_deprecated_int96_timestamps=bool(int96),
            ) as writer:
                writer.add_key_value_metadata(_kept(first.metadata))
                for _, group in groupby(self._widened(source, iter(rows), schema), lambda e: e[0]):
                    for part in _parts(batch for _, batch in group):
                        writer.write_table(pa.Table.from_batches(part))

    def _widened(
        self, source: pq.ParquetFile, rows: Iterator[tuple[Row, list[Any]]], schema: pa.Schema
    ) -> Iterator[tuple[int, pa.RecordBatch]]:
        """Each batch of the source, with its new columns and without the rows that `rows` skips."""
        start, ahead = 1, next(rows, None)
        for group, batch in _batches(source):
            end, kept, values = start + len(batch), [], []
            while ahead and ahead[0].number < end:
                kept.append(ahead[0].number - start)
                values.append(ahead[1])
                ahead = next(rows, None)
            start = end
            if kept:
                old = batch if len(kept) == len(batch) else batch.take(kept)
                new = map(pa.array, zip(*values, strict=True), self._types, strict=True)
                yield group, pa.RecordBatch.from_arrays([*old.columns, *new], schema=schema)

    def _int96_unit(self) -> str | None:
        """The finest unit that holds the INT96 timestamps: nanoseconds reach only to 2262."""
        with self._open("ns") as fine, self._open("us") as wide:
            names = [
                f.name for f, w in zip(fine.schema_arrow, wide.schema_arrow, strict=True) if f != w
            ]
            if not names:
                return None
            schema = pa.schema(map(fine.schema_arrow.field, names))
            for _, batch in _batches(wide, names):
                try:
                    batch.cast(schema)
                except pa.ArrowInvalid:
                    return "us"
        return "ns"


def _mirrored(type: pa.DataType, keys: list[str], leaf: pa.DataType) -> pa.DataType:
    """`leaf`, inside as many lists as there are on the way along `keys`."""
    if pa.types.is_dictionary(type):
        return _mirrored(type.value_type, keys, leaf)
    if hasattr(type, "value_field"):
        return pa.list_(_mirrored(type.value_type, keys, leaf))
    if not keys:
        if type not in _TEXT:
            raise KanwuError(f"has {str(type)[:200]} under the field, not text")
        return leaf
    names = [field.name for field in type] if pa.types.is_struct(type) else []
    if names.count(keys[0]) != 1:
        problem = f"has {'more than one' if keys[0] in names else 'no'} column {keys[0]}"
        raise KanwuError(
            f"{problem}; name the text's column with --field: {', '.join(names)[:200]}"
        )
    return _mirrored(type.field(keys[0]).type, keys[1:], leaf)


def _batches(
    source: pq.ParquetFile, columns: list[str] | None = None
) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Batches of a few megabytes, each with the number of its row group."""
    for group in range(source.num_row_groups):
        about = source.metadata.row_group(group)
        fitting = _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)
        size = min(max(fitting, 1), _BATCH_ROWS)
        for batch in source.iter_batches(size, [group], columns, use_threads=False):
            yield group, batch


def _parts(batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    """A row group, in parts where it is too large to hold."""
    part, size = [], 0
    for batch in batches:
        part.append(batch)
        size += batch.get_total_buffer_size()
        if size >= _GROUP_BYTES:
            yield part
            part, size = [], 0
    if part:
        yield part


def _kept(metadata: dict[bytes, bytes] | None) -> dict[bytes, bytes]:
    return {key: value for key, value in (metadata or {}).items() if key not in _SCHEMAS}
