"""A wrong kernel or solver must change what a chapter prints, so that nbval fails."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

BOOK = Path(__file__).parents[2] / "book"

# σ is one per cent too large.
WRONG_GAUSSIAN = """
from coursecode.kernels import Gaussian as _Gaussian
_Gaussian.__post_init__ = lambda self: object.__setattr__(self, "sigma", 1.01 * self.sigma)
"""

# Every value is one per cent too large.
WRONG_POLYNOMIAL = """
from coursecode.kernels import Polynomial as _Polynomial
_evaluate = _Polynomial.evaluate
_Polynomial.evaluate = lambda self, X, Z: 1.01 * _evaluate(self, X, Z)
"""

# The multipliers are one per cent too large.
WRONG_SOLVER = """
import dataclasses as _dataclasses
import coursecode.svm.pairs as _pairs
def _wrong(*arguments, solve=_pairs.solve):
    optimum = solve(*arguments)
    return _dataclasses.replace(optimum, v=1.01 * optimum.v)
_pairs.solve = _wrong
"""


@pytest.mark.parametrize(
    ("chapter", "fault"),
    [
        pytest.param("06-kernels.ipynb", WRONG_GAUSSIAN, id="gaussian"),
        pytest.param("06-kernels.ipynb", WRONG_POLYNOMIAL, id="polynomial"),
        pytest.param("05-svm-dual.ipynb", WRONG_SOLVER, id="solver"),
    ],
)
def test_a_small_fault_changes_an_output(chapter, fault, tmp_path):
    notebook = nbformat.read(BOOK / chapter, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(fault))
    nbformat.write(notebook, tmp_path / chapter)
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", chapter]
    result = subprocess.run(nbval, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == pytest.ExitCode.TESTS_FAILED
    # A crash would not do: it could be the patch's own.
    assert re.search(r"Cell \d+: Cell outputs differ", result.stdout), result.stdout[-2000:]
