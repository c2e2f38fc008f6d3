"""Feeds seeded mutations of valid files to the library. Each must give a result or a reason.

    python -m benchmarks.mutations --count 2000

An internal error, a crash or a timeout counts as a fault, although users get a `DigitizerError`
for those too.
"""

import argparse
import io
import random
import re
import struct
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

import digitizer

FAULTS = ("internal", "crashed", "timeout")
_SECONDS = 60
_HEADER_BYTES = 200
_ODD_NUMBERS = (b"0", b"-1", b"1e9", b"99999999", b".00001", b"-32768", b"NaN", b"")
_ODD_WORDS = (b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x7f\xff", b"\0\x01")


def valid_files() -> dict[str, bytes]:
    """One small chart in each format. The documents are not compressed, so damage goes deep."""
    figure = Figure(figsize=(3, 2.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([1, 2, 3, 4], [2, 5, 3, 6], "o-", label="Ours")
    axes.bar([1, 2, 3, 4], [1, 2, 1, 3], color="orange", label="Base")
    axes.legend()
    files = {}
    undated = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
    with matplotlib.rc_context({"pdf.compression": 0, "svg.hashsalt": "0"}):
        for format, metadata in undated.items():
            figure.savefig(stream := io.BytesIO(), format=format, dpi=100, metadata=metadata)
            files[format] = stream.getvalue()
    picture = Image.open(io.BytesIO(files["png"])).convert("RGB")
    for format, options in {"jpeg": {}, "tiff": {"compression": "tiff_lzw"}}.items():
        picture.save(stream := io.BytesIO(), format, **options)
        files[format] = stream.getvalue()
    return files


def mutations(count: int) -> Iterator[tuple[str, bytes]]:
    files = list(valid_files().items())
    for seed in range(count):
        format, content = files[seed % len(files)]
        dice, damaged = random.Random(seed), bytearray(content)
        for _ in range(dice.choice((1, 1, 2, 8))):
            _mutate(damaged, dice, is_text=format in ("pdf", "svg"))
        if format == "png":
            _mend_checksums(damaged)
        yield f"{seed}.{format}", bytes(damaged)


def _mutate(content: bytearray, dice: random.Random, is_text: bool) -> None:
    numbers = list(re.finditer(rb"\d+\.?\d*", bytes(content))) if is_text else []
    if numbers and dice.random() < 0.6:
        content[slice(*dice.choice(numbers).span())] = dice.choice(_ODD_NUMBERS)
        return
    # A file's structure is described at its start, or for TIFF and PDF at its end.
    near = dice.randrange(_HEADER_BYTES)
    at = dice.choice((near, max(len(content) - near, 0), dice.randint(0, len(content))))
    length, word = dice.randint(1, 64), dice.choice(_ODD_WORDS)
    end, new = dice.choice(
        (
            (at + 1, dice.randbytes(1)),
            (at + len(word), word),
            (at + length, dice.randbytes(length)),
            (at + length, b""),
            (at, content[at : at + length]),
            (len(content), b""),
        )
    )
    content[at:end] = new


def _mend_checksums(png: bytearray) -> None:
    """Otherwise nearly all damage would be stopped at the door."""
    at = 8
    while at + 12 <= len(png) and (end := at + 8 + int.from_bytes(png[at : at + 4])) < len(png):
        png[end : end + 4] = struct.pack(">I", zlib.crc32(png[at + 4 : end]))
        at = end + 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the files that cause a fault")
    args = parser.parse_args()

    outcomes: Counter[tuple[str, str]] = Counter()
    faulty = set()
    for result in digitizer.digitize_many(mutations(args.count), jobs=args.jobs, timeout=_SECONDS):
        outcome = result.error.code if result.error else "result"
        outcomes[Path(result.source).suffix, outcome] += 1
        if result.error and outcome in FAULTS:
            faulty.add(result.source)
            print(result.error.message, flush=True)
    for (format, outcome), count in sorted(outcomes.items()):
        print(f"{format:6} {outcome:11} {count:5}")
    print(f"{len(faulty)} faults in {args.count} mutations")
    if args.keep and faulty:
        args.keep.mkdir(parents=True, exist_ok=True)
        for name, content in mutations(args.count):
            if name in faulty:
                (args.keep / name).write_bytes(content)
    sys.exit(bool(faulty))


if __name__ == "__main__":
    main()
