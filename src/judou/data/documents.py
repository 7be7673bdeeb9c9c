"""From a file, a folder or an archive to its texts, or to a message about why it is not corpus text."""

import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Any

import regex

from judou.errors import JudouError
from judou.text.decoding import decode

MOST_BYTES = 500_000_000  # of one file or folder, both as it lies and unpacked
LONGEST_LINE = 1_000_000  # characters
SAMPLE = 200  # lines or rows, by which a format is found

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".tgz": gzip.open, ".xz": lzma.open}
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.xz")
_DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    OverflowError,
    ValueError,
)
_ENCRYPTED = 1  # a zip member's flag
_UNREAD = {
    ".ods",
    ".odt",
    ".epub",
    ".rtf",
    ".bz2",
    ".7z",
    ".rar",
    ".zst",
    ".doc",
    ".docx",
    ".xls",
    ".xlsx",
    ".pdf",
    ".parquet",
}
_CLUTTER = {"Thumbs.db", "desktop.ini", "__MACOSX", "corpus.yaml"}
_FILLED_LINE = re.compile(r"\S[^\n]*|\n")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[mK]")  # left by a terminal
_NOT_TEXT: dict[Any, str] = {
    re.compile(r"\x00"): "has a NUL character. If it is UTF-16 text, give --encoding utf-16 or utf-16-le",
    re.compile(r"<{7} (?<![^\n].{8})"): "has a git conflict marker. Resolve the conflict first",
    re.compile(r"\A\s*+version https://git-lfs"): "is a Git LFS pointer, not the data. Run `git lfs pull` first",
    re.compile(rf"(?m)^.{{{LONGEST_LINE + 1}}}"): f"is longer than {LONGEST_LINE:,} characters. Break it into lines",
    # Normalising sorts such a run in quadratic time.
    regex.compile(r"[\p{M}\uff9e\uff9f]{256}"): "has 256 or more accents in a row. Remove them",
}

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Document:
    name: str  # what messages call it
    text: str
    suffix: str = ""  # its extension in lower case: `.csv` for `a.CSV.gz`

    def lines(self) -> Lines:
        """Those that are not blank, stripped and with their numbers. One at a time: there may be millions."""
        number = 1
        for match in _FILLED_LINE.finditer(self.text):
            if match[0] == "\n":
                number += 1
            else:
                yield number, match[0].rstrip()

    @cached_property
    def sample(self) -> list[tuple[int, str]]:
        """The first of `lines`."""
        return list(islice(self.lines(), SAMPLE))

    def fault(self, line: int, problem: str) -> JudouError:
        """The error to raise about a line."""
        return JudouError(f"{self.name}, line {line}: {problem}.")


def files_in(folder: Path) -> list[Path]:
    """At any depth, less hidden files and those that a system leaves behind."""
    return sorted(path for path in folder.rglob("*") if _is_data(path.relative_to(folder)) and path.is_file())


def read_documents(path: Path, encoding: str, name: str) -> list[Document]:
    """All is unpacked before any is decoded, so that what is too large is refused at once."""
    contents, room = [], MOST_BYTES
    try:
        if path.exists() and not (path.is_dir() or path.is_file()):
            raise JudouError(f"{name} is neither a file nor a folder. Save it to a file first.")
        files = {f"{name}/{f.relative_to(path)}": f for f in files_in(path)} if path.is_dir() else {name: path}
        _check_size(sum(file.stat().st_size for file in files.values()), room, name)
        for shown, file in files.items():
            for member, content in _members(shown, file.name, file.read_bytes(), room):
                room -= _check_size(len(content), room, name)
                contents.append((member, file.name if member == shown else member, content))
    except OSError as error:
        raise JudouError(f"Cannot read {error.filename if path.is_dir() else name}: {error.strerror}.") from error
    return [_decoded(member, _suffix(file_name), content, encoding) for member, file_name, content in contents]


def _suffix(file_name: str) -> str:
    path = PurePath(file_name.lower())
    return (PurePath(path.stem) if path.suffix in _UNPACKERS else path).suffix


def _is_data(path: PurePath) -> bool:
    return not any(part in _CLUTTER or part.startswith((".", "~$")) or part.endswith("~") for part in path.parts)


def _check_size(size: int, room: int, name: str) -> int:
    if size > room:
        raise JudouError(f"{name} is over {MOST_BYTES // 10**6} MB, unpacked. Add it in smaller parts, with --append.")
    return size


def _members(name: str, file_name: str, content: bytes, room: int) -> Iterator[tuple[str, bytes]]:
    """An archive is read in memory, so its members' paths and links lead nowhere."""
    try:
        if file_name.lower().endswith(".zip"):
            members = _zip_members(name, content, room)
        elif file_name.lower().endswith(_TAR):
            members = _tar_members(name, _unpacked(name, file_name, content, room), room)
        else:
            yield name, _unpacked(name, file_name, content, room)
            return
        for path, packed in members:
            if path.name.lower().endswith((".zip", *_TAR)):
                raise JudouError(f"{name}/{path} is an archive inside an archive. Unpack {name} first.")
            yield f"{name}/{path}", _unpacked(f"{name}/{path}", path.name, packed, room)
    except JudouError:
        raise
    except NotImplementedError as error:
        raise JudouError(f"{name} cannot be unpacked: {error}. Unpack it yourself, and add the folder.") from error
    except _DAMAGE as error:
        raise JudouError(f"{name} cannot be unpacked: {error}. It is damaged, or not what its name says.") from error


def _tar_members(name: str, content: bytes, room: int) -> Iterator[tuple[PurePath, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:", errors="replace") as archive:
        for member in sorted(map(_sound, archive), key=lambda each: PurePath(each.name)):
            path = PurePath(member.name)
            if member.isfile() and _is_data(path) and (file := archive.extractfile(member)):
                _check_size(member.size, room, name)
                yield path, file.read()


def _zip_members(name: str, content: bytes, room: int) -> Iterator[tuple[PurePath, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # Some Windows tools write backslashes.
        members = [(PurePath(each.filename.replace("\\", "/")), each) for each in archive.infolist()]
        for path, member in sorted(members, key=lambda each: each[0]):
            if member.filename.endswith(("/", "\\")) or stat.S_ISLNK(member.external_attr >> 16) or not _is_data(path):
                continue
            if member.flag_bits & _ENCRYPTED:
                raise JudouError(f"{name} has a password. Unpack it yourself, and add the folder.")
            with archive.open(member) as file:
                yield path, file.read(_check_size(member.file_size, room, name) + 1)


def _sound(member: tarfile.TarInfo) -> tarfile.TarInfo:
    if member.size < 0:  # tarfile would go back by that much, for ever
        raise tarfile.ReadError("a member has a negative size")
    return member


def _unpacked(name: str, file_name: str, content: bytes, room: int) -> bytes:
    suffix = PurePath(file_name).suffix.lower()
    if suffix in _UNREAD:
        raise JudouError(
            f"{name} is a {suffix} file, and judou reads text, gz, xz, tar and zip. "
            "Unpack it, or save it as text or CSV."
        )
    if suffix in _UNPACKERS:
        content = _UNPACKERS[suffix](io.BytesIO(content)).read(room + 1)
        _check_size(len(content), room, name)
    return content


def _decoded(name: str, suffix: str, content: bytes, encoding: str) -> Document:
    remedy = "Name the file's encoding with --encoding (such as gbk, cp950 or utf-16), or in its corpus.yaml."
    text = COLOUR_CODE.sub("", decode(content, name, encoding, remedy).replace("\ufeff", ""))
    for pattern, problem in _NOT_TEXT.items():
        if match := pattern.search(text):
            line = text.count("\n", 0, match.end()) + 1
            raise JudouError(f"{name}, line {line} {problem}.")
    return Document(name, text, suffix)
