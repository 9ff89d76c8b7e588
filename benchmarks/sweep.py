"""Times every feature through every interface, on a small and a large input, with peak memory.

    python benchmarks/sweep.py CHINESE.jsonl ENGLISH.jsonl [--quick] [--large N] [--only PATTERN]

The two files are data sets of pairs. Each cell is a new process, timed on the wall from its start
to its result. After the table come the measures of speed.py, and what Ray adds to a corpus job.
"""

import argparse
import asyncio
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path
from random import Random
from typing import NamedTuple

import formats
import psutil
import pyarrow.json
import pyarrow.parquet
import servers
import speed

from kanwu.scoring.pairs import read_pairs


class Sizes(NamedTuple):
    """In Chinese characters. English has three times as many, for about as many words."""

    small: int
    large: int
    peers: int
    ray: int


QUICK = Sizes(small=300, large=10_000, peers=96_000, ray=900_000)
FULL = Sizes(small=300, large=200_000, peers=320_000, ray=2_500_000)

# A child's peak memory starts from its parent's, so a bare Python starts each command.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
READ = "import kanwu; text = open('zh.text', encoding='utf-8').read()"
LIBRARY = {
    "import": "import kanwu",
    "check": f"{READ}; kanwu.check(text)",
    "check_many": f"{READ}; list(kanwu.Checker().check_many(text.split()))",
}
COMMANDS = [
    "check zh.text",
    "check zh.text --level thorough",
    "check zh.text --writer learner",
    "check zh.text --format sarif",
    "check zh.text --format html",
    "check en.text",
    "check en.text --writer learner",
    *(f"fix zh.{f} --input-format {f} --field text --output fixed" for f in formats.WRITERS),
    "check zh.pdf",
    *(f"corpus {name} out --overwrite" for name in ("zh.jsonl.gz", "zh.csv", "zh.parquet")),
    "corpus en.jsonl out --overwrite",
    *(f"score {each}.pairs.jsonl {each}.1" for each in ("zh", "en")),
    *(f"vote {each}.pairs.jsonl {each}.0 {each}.1 {each}.2" for each in ("zh", "en")),
    "rank zh.pairs.jsonl zh.0 zh.1 zh.2",
    "templates zh.pairs.jsonl",
    "noise zh.text",
]


def leading(items, size, length=len):
    """The first of `items` that come to about `size`."""
    totals = accumulate(map(length, items), initial=0)
    return items[: len(list(takewhile(lambda total: total < size, totals)))]


def write_lines(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_inputs(language, pairs):
    sources = [pair.source for pair in pairs]
    gap = " " * (language == "en")
    paragraphs = [gap.join(sources[at : at + 4]) for at in range(0, len(sources), 4)]
    for name, write in (formats.WRITERS | {"pdf": formats.pdf}).items():
        Path(f"{language}.{name}").write_bytes(write(paragraphs))
    rows = Path(f"{language}.jsonl")
    Path(f"{rows}.gz").write_bytes(gzip.compress(rows.read_bytes()))
    pyarrow.parquet.write_table(pyarrow.json.read_json(rows), f"{language}.parquet")
    records = [{"source": pair.source, "targets": pair.targets} for pair in pairs]
    write_lines(f"{language}.pairs.jsonl", map(json.dumps, records))
    # Three systems, each of which makes two corrections in three.
    outputs = [
        [pair.targets[0] if (at + system) % 3 else pair.source for at, pair in enumerate(pairs)]
        for system in range(3)
    ]
    for system, lines in enumerate(outputs):
        write_lines(f"{language}.{system}", lines)


def process(*arguments):
    """The seconds and the peak bytes of a Python process."""
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, peak, code = done.stdout.split()
    if code not in ("0", "1") or "Traceback" in done.stderr:
        raise ChildProcessError(done.stderr.strip().rpartition("\n")[2])
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def over_http(path):
    start, text = time.perf_counter(), Path("zh.text").read_text("utf-8")
    with servers.serving(".") as server, server.connect() as connection:
        if path == "/v2/check":
            servers.check(connection, text)
        else:
            servers.post(connection, path, json.dumps({"text": text}))
        return time.perf_counter() - start, server.process.memory_info().rss


async def in_an_editor():
    start = time.perf_counter()
    async with servers.editing(str(Path.cwd()), Path("zh.text").read_text("utf-8")):
        (server,) = psutil.Process().children()
        return time.perf_counter() - start, server.memory_info().rss


CASES = {
    **{f"kanwu.{name}": partial(process, "-c", code) for name, code in LIBRARY.items()},
    **{
        re.sub(" --(input-format .*|overwrite)", "", line): partial(
            process, "-m", "kanwu", *line.split()
        )
        for line in COMMANDS
    },
    **{f"serve {path}": partial(over_http, path) for path in ("/v2/check", "/api/check")},
    "lsp": lambda: asyncio.run(in_an_editor()),
}


def cell(name, folder):
    try:
        with chdir(folder):
            seconds, peak = CASES[name]()
    except ChildProcessError as error:
        return f"FAILED: {error}"
    return f"{seconds:.2f} s, {peak / 1e6:.0f} MB"


def table(names, files, sizes):
    pairs = {language: read_pairs(file) for language, file in files.items()}
    folders = [Path("small"), Path("large")]
    for folder, size in zip(folders, sizes, strict=False):
        folder.mkdir()
        with chdir(folder):
            for language, scale in {"zh": 1, "en": 3}.items():
                chosen = leading(pairs[language], scale * size, lambda pair: len(pair.source))
                write_inputs(language, chosen)
    small, large = (len((folder / "zh.text").read_text("utf-8")) for folder in folders)
    print(f"| Through | {small:,} characters | {large:,} characters |\n| --- | --- | --- |")
    for name in names:
        cells = (cell(name, folder) for folder in folders)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    print()


def ray_overhead(documents, size):
    """The sentences are drawn anew for each row: a batch that came before would be skipped."""
    pool, random = speed.sentences(documents), Random(0)
    rows = ["".join(random.sample(pool, 4)) for _ in range(size // 20)]
    Path("job.jsonl").write_bytes(formats.WRITERS["jsonl"](leading(rows, size)))
    job = partial(process, "-m", "kanwu", "corpus", "job.jsonl", "--device", "cpu")
    (here, _), (on_ray, _) = job("here.jsonl"), job("ray.jsonl", "--ray", "local")
    if Path("here.jsonl").read_bytes() != Path("ray.jsonl").read_bytes():
        sys.exit("Ray's output differs")
    print(
        f"corpus, {size:,} characters: {here:.1f} s in one process, {on_ray:.1f} s on Ray with "
        f"its start, {on_ray / here - 1:+.0%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinese", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("--quick", action="store_true", help="minutes, not an hour")
    parser.add_argument("--large", type=int, help="the size of the large input, in characters")
    parser.add_argument("--only", default="", help="a regular expression for the names to run")
    parser.add_argument("--peer-model", default=speed.PEER_MODEL)
    options = parser.parse_args()
    files = {"zh": options.chinese.resolve(), "en": options.english.resolve()}
    sizes, wanted = QUICK if options.quick else FULL, re.compile(options.only).search
    sizes = sizes._replace(large=options.large or sizes.large)
    chinese, english = (speed.read_documents(file) for file in files.values())

    def sample(documents, size):
        return documents[:: max(speed.characters(documents) // size, 1)]

    some, some_english = sample(chinese, sizes.peers // 2), sample(english, sizes.peers)
    measures = {
        "latency": lambda: (speed.latency(some[::2]), speed.latency(some_english[::4], "English")),
        "python": lambda: (speed.python_share(some), speed.python_share(some_english, "English")),
        "cores": lambda: speed.scaling(sample(chinese, sizes.peers)),
        "peers": lambda: speed.throughput(sample(chinese, sizes.peers), options.peer_model, 16),
        "ray": lambda: ray_overhead(chinese, sizes.ray),
    }
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if names := list(filter(wanted, CASES)):
            table(names, files, sizes)
        for name in filter(wanted, measures):
            measures[name]()


if __name__ == "__main__":
    main()
