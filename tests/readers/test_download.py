"""`posr data lessonlink`, against a loopback server and an invented archive."""

import io
import tarfile
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from posr_dspy.cli import data
from posr_dspy.cli.main import main
from posr_dspy.readers.datasets import read_dataset
from posr_dspy.readers.download import Pin, content_digest, download_lessonlink
from tests.synthetic import write_dataset


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        # GitHub sends its archives from another address.
        self.send_response(302 if self.path == "/archive" else self.server.status)
        self.send_header("Location", "/files")
        self.end_headers()
        if self.path != "/archive":
            self.wfile.write(self.server.mangle(pack(self.server.files)))

    def log_message(self, *_):
        pass


def pack(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"posr-abc/data/{name}")
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "../train/lesson0.csv"
            member.size = len(content or b"")
            archive.addfile(member, io.BytesIO(content or b""))
    return packed.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    source = write_dataset(tmp_path / "source", train=1, dev=6)
    test = (source / "dev").rename(source / "test")
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.mangle = 0, 200, bytes
    server.files = {path.relative_to(source).as_posix(): path.read_bytes() for path in source.rglob("*.*")}
    pin = Pin(
        url=f"http://127.0.0.1:{server.server_port}/archive",
        train=content_digest(source.glob("train/*"), source / "train"),
        dev=content_digest(sorted(test.iterdir())[::3], test),
        ocr=content_digest(source.glob("ocr/*/*"), source / "ocr"),
        test_lessons=6,
    )
    monkeypatch.setattr(data, "download_lessonlink", partial(download_lessonlink, pin=pin))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def download(tmp_path, *options):
    return main(["data", "lessonlink", "--out", str(tmp_path / "data/lessonlink"), *options])


def test_downloads_once_and_takes_only_the_data(server, tmp_path, capsys):
    server.files |= {"../run.py": b"x", "train/../../../outside.csv": b"x", "test/link.csv": None}
    assert download(tmp_path) == download(tmp_path) == 0
    folder = tmp_path / "data/lessonlink"
    assert [len(read_dataset(folder, split)) for split in ("train", "dev", "test")] == [1, 2, 6]
    assert sorted(path.name for path in folder.iterdir()) == ["dev", "ocr", "test", "train"]
    assert not [*tmp_path.rglob("outside.csv"), *tmp_path.rglob("run.py")]
    assert server.requests == 2
    assert "CC BY-NC" in capsys.readouterr().err


def test_takes_an_archive_fetched_by_hand(server, tmp_path, save):
    assert download(tmp_path, "--archive", str(save("posr.tar.gz", pack(server.files)))) == 0
    assert server.requests == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda server: server.files.update({"train/lesson0.csv": b"x"}), "train files differ"),
        (lambda server: server.files.update({"test/lesson1.csv": b"x"}), "dev files differ"),
        (lambda server: server.files.pop("ocr/sheet/problem1.txt"), "ocr files differ"),
        (lambda server: server.files.pop("test/lesson2.csv"), "5 test lessons instead of 6"),
        (lambda server: setattr(server, "status", 404), "404"),
        (lambda server: setattr(server, "mangle", lambda body: body[:1500]), "could not be downloaded"),
        (lambda server: setattr(server, "mangle", lambda body: b"<html>"), "could not be downloaded"),
    ],
)
def test_a_bad_download_leaves_nothing(server, tmp_path, capsys, spoil, message):
    spoil(server)
    assert download(tmp_path) == 1
    assert message in capsys.readouterr().err
    assert not list((tmp_path / "data").iterdir())


def test_somebody_elses_folder_is_left_alone(server, tmp_path, save):
    mine = save("data/lessonlink/notes.txt", "mine")
    assert download(tmp_path) == 1
    assert (mine.read_text(), server.requests) == ("mine", 0)
