"""Runs the suite. It takes unittest's arguments, such as -k WORD."""

import unittest

from old_clients import LibraryClient, WireClient
from stored_files import StoredFiles

__all__ = ["LibraryClient", "StoredFiles", "WireClient"]

if __name__ == "__main__":
    unittest.main()
