"""What every Python test gets: the real media, and a skip instead of an error where a package is missing."""

import importlib.util
import os
from collections.abc import Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

# ./run installs these. A test of anything more optional uses pytest.importorskip.
PACKAGES = ("gi", "numpy", "scipy", "PIL")
MESON_SKIP = 77

missing: set[str] = set()


@pytest.fixture(scope="session")
def shared() -> Path:
    folder = Path(os.environ.get("KFFT_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "reference.py").exists():
        pytest.skip("the folder of real media and other tools' results is absent")
    return folder


@pytest.fixture(scope="session")
def reference(shared: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("reference", shared / "reference.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def skip_for_missing_package(report: Any, call: Any) -> None:
    failure = call.excinfo.value if call and call.excinfo else None
    cause = failure and (failure.__cause__ or failure)
    if isinstance(cause, ModuleNotFoundError) and (package := str(cause.name).partition(".")[0]) in PACKAGES:
        missing.add(package)
        report.outcome = "skipped"
        report.longrepr = (report.fspath, 0, f"Python has no {package}; ./run packages installs it")


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    report = (yield).get_result()
    skip_for_missing_package(report, getattr(report, "call", None))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: Any) -> Generator[None, Any, None]:
    skip_for_missing_package((yield).get_result(), call)


def pytest_sessionfinish(session: pytest.Session) -> None:
    """A folder that could not run in full must not read as passed."""
    if missing and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = MESON_SKIP
