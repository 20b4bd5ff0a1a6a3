"""Tests that need a program which may not be installed."""

import os

import pytest


def need(found: object, advice: str) -> None:
    if not found:
        (pytest.fail if os.environ.get("DESCENT_LAB_TEST_EVERYTHING") else pytest.skip)(advice)
