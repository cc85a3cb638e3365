"""The wheel, installed outside the checkout. Its dependencies are those of the running environment."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.files import ROOT, SAMPLE, tree

PACKAGES = (ROOT / "compiler" / "warlex", ROOT / "grammar" / "warlex_grammar")


def call(*command, cwd, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=inherited | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The folder of programs of a new environment that has the wheel."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    programs = Path(paths["scripts"])
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", home)
    call(*pip, "install", "--no-index", "--no-deps", "--no-compile", wheel, cwd=home)
    # A folder named in a .pth file has its own .pth files ignored, and so the editable checkout stays out.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return programs


def test_the_wheel_holds_every_file_of_both_packages_and_the_sample(wheel):
    wanted = {
        path.relative_to(package.parent).as_posix()
        for package in PACKAGES
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    wanted |= {f"warlex_sample/{path}" for path in tree(SAMPLE)}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_the_installed_packages_are_not_the_checkout(installed, tmp_path):
    program = "import warlex, warlex_grammar; print(warlex.__file__); print(warlex_grammar.__file__)"
    files = call(installed / "python", "-c", program, cwd=tmp_path).splitlines()
    assert [Path(file).is_relative_to(installed.parent) for file in files] == [True, True]


def test_the_installed_command_compiles_the_sample_as_the_checkout_does(installed, sample_corpus, tmp_path):
    cache = str(tmp_path / "cache")
    call(installed / "warlex", "compile", SAMPLE, "--out", "output", cwd=tmp_path, WARLEX_CACHE=cache)
    assert tree(tmp_path / "output") == tree(sample_corpus)


def test_the_installed_command_starts_with_no_files(installed, tmp_path):
    assert "warlex fetch" in call(installed / "warlex", "compile", cwd=tmp_path)
    assert "Engagement range" in call(
        installed / "python", "-m", "warlex", "diff", "10e", "11e", cwd=tmp_path
    )


def test_the_installed_command_compiles_real_pages(installed, real_inputs, pages_corpus, tmp_path):
    call(installed / "warlex", "compile", real_inputs / "pages", "--out", "output", cwd=tmp_path)
    assert tree(tmp_path / "output") == tree(pages_corpus)
