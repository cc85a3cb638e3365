"""Runs the programs that package.json pins."""

import subprocess

import pytest

from tests.files import ROOT


def run_tool(name, *arguments, cwd):
    """What the program prints. The test fails if the program does, and is skipped if it is not installed."""
    program = ROOT / "node_modules" / ".bin" / name
    if not program.exists():
        pytest.skip(f"run `npm ci` to install {name}")
    done = subprocess.run([program, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[:2000]
    return done.stdout
