import importlib.util
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("KFFT_SHARED", Path(__file__).parents[3] / "shared"))
    if not (folder / "reference.py").exists():
        pytest.skip("the folder of real media and other tools' results is absent")
    return folder


@pytest.fixture(scope="session")
def reference(shared):
    spec = importlib.util.spec_from_file_location("reference", shared / "reference.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
