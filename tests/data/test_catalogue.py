import csv
import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from judou import JudouError
from judou.data.catalogue import Entry, catalogue
from judou.data.formats.reading import read_file
from judou.workspace.downloading import download


@pytest.fixture
def mirror(tmp_path):
    """A mirror's folder, and the entry of the one corpus in it."""
    folder, files = tmp_path / "mirror/owner/repo/abc", {}
    folder.mkdir(parents=True)
    for split, text in {"train": "我 来 了\n", "test": "你 走 吧\n"}.items():
        (folder / split).write_bytes(content := text.encode())
        files[split] = {"path": split, "git_blob": hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()}
    return tmp_path / "mirror", Entry(
        task="segment", about="", terms="CC0", repository="owner/repo", commit="abc", files=files
    )


def test_a_download_over_http(mirror, tmp_path):
    folder, entry = mirror
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}"
            addition = download("own", entry, None, address, tmp_path)
            with pytest.raises(JudouError, match="404"):
                download("own", entry, None, f"{address}/elsewhere", tmp_path)
        finally:
            server.shutdown()
    assert addition.paths["test"].read_text("utf-8") == "你 走 吧\n"
    assert (addition.manifest.criterion, addition.manifest.terms) == ("own", "CC0")


@pytest.mark.parametrize(("use", "splits"), [(None, {"train", "test"}), ("raw", {"raw"}), ("test", {"test"})])
def test_what_each_use_takes(mirror, tmp_path, use, splits):
    assert download("own", mirror[1], use, str(mirror[0]), tmp_path).paths.keys() == splits


def test_a_file_with_another_hash_is_refused(mirror, tmp_path):
    (mirror[0] / "owner/repo/abc/test").write_text("changed")
    with pytest.raises(JudouError, match="has the hash"):
        download("own", mirror[1], None, str(mirror[0]), tmp_path)


def test_the_catalogue_has_every_source(corpora):
    rows = list(csv.DictReader((corpora / "sources.tsv").read_text().splitlines(), delimiter="\t"))
    ours = {
        (name, entry.repository, entry.commit, source.path, source.git_blob)
        for name, entry in catalogue().items()
        for source in entry.files.values()
    }
    assert ours == {tuple(row[key] for key in ("corpus", "repository", "commit", "path", "git_blob")) for row in rows}


def test_udc_has_the_papers_sizes(corpora, workspace, cli):
    outcome = cli("data", "fetch", "udc", "--mirror", corpora / "mirror")
    assert "train 3,997, dev 500, test 500" in outcome.out
    assert "CC BY-NC-SA 4.0" in outcome.err
    assert workspace.settings().default_criterion == "udc"
    before = (workspace.root / "data.dvc").read_text()
    assert cli("data", "fetch", "udc", "--mirror", corpora / "mirror").status == 0
    assert (workspace.root / "data.dvc").read_text() == before


def test_real_awkward_files(corpora):
    def words(name, encoding="utf-8"):
        return [s.words for s in read_file(corpora / "awkward" / name, "segment", encoding=encoding)[1]]

    assert words("pku-gbk.txt", "gbk") == words("pku-utf8.txt")
    assert len(words("cityu-bare-cr.txt")) > 1 and words("as-big5.txt", "cp950")
    assert "_" not in "".join(map("".join, words("zx-word_pos.txt")))
    assert len(words("../files/peoples-daily-train.txt.xz")) == 17_484
    for name, message in {"as-big5.txt": "--encoding", "as-merge-conflict.txt": "line 1 has a git conflict"}.items():
        with pytest.raises(JudouError, match=message):
            words(name)
