"""Finds the programs that the tests need. One that is missing fails the test, by name."""

import os
import shutil
from pathlib import Path


def require_tool(name: str) -> None:
    assert shutil.which(name), f"{name} is not installed; ./setup lists the packages"


def built(name: str) -> str:
    return str(Path(os.environ.get("SPVCACHE_BUILD", "build"), name).resolve())


def vulkan_driver() -> str:
    """The manifest of lavapipe, unless the caller has chosen a driver."""
    chosen = os.environ.get("VK_DRIVER_FILES") or os.environ.get("VK_ICD_FILENAMES")
    system = Path(f"/usr/share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json")
    assert chosen or system.exists(), f"lavapipe is not installed: there is no {system}"
    return chosen or str(system)
