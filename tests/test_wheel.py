"""A wheel, built from the source distribution, holds all that `coursecode start` needs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from coursecode.worksheets.course import course_files

ROOT = Path(__file__).parents[1]


def build(target, project, into):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", into]
    subprocess.run(command, cwd=project, check=True)
    [built] = into.iterdir()
    return built


def test_the_wheel_starts_the_same_course_as_the_checkout(tmp_path):
    shutil.unpack_archive(build("sdist", ROOT, tmp_path / "sdist"), tmp_path / "unpacked")
    [project] = (tmp_path / "unpacked").iterdir()
    installed = tmp_path / "installed"
    shutil.unpack_archive(build("wheel", project, tmp_path / "wheel"), installed, "zip")

    assert {path.name.split("-")[0] for path in installed.iterdir()} == {"coursecode"}
    for path in (ROOT / "coursecode").rglob("*.*"):
        assert "__pycache__" in path.parts or (installed / path.relative_to(ROOT)).exists()

    script = "from coursecode import cli; from coursecode.worksheets.course import sources; "
    script += "print(sources()); cli.main(['start', 'course'])"
    environment = os.environ | {"PYTHONPATH": str(installed)}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert said.decode().startswith(str(installed))
    course = tmp_path / "course"
    started = {p.relative_to(course): p.read_bytes() for p in course.rglob("*") if p.is_file()}
    del started[Path(".coursecode.json")]
    assert started == dict(course_files(ROOT))
