"""Gives classes their public names, which never change, so that pickles use those."""

import inspect
import sys
from typing import get_type_hints


def publish(package: str) -> None:
    module = sys.modules[package]
    for name in module.__all__:
        if not isinstance(kind := getattr(module, name), type):
            continue
        # A class's annotations are looked up in its module, so they must be resolved first.
        if own := inspect.get_annotations(kind):
            hints = get_type_hints(kind)
            kind.__annotations__.update({field: hints[field] for field in own})
        kind.__module__ = package
