"""Four of our packages have everyday names. When something else of such a name hides one, this says so."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

_OURS = ("numeric", "symbolic", "proofs", "outcomes")


def check() -> None:
    """Raise ImportError, naming the file in the way, unless each name leads to our package."""
    for name in _OURS:
        module = sys.modules.get(name)
        spec = getattr(module, "__spec__", None) if module else find_spec(name)
        found = spec and (spec.origin or next(iter(spec.submodule_search_locations or []), None))
        ours = os.path.join(os.path.dirname(os.path.dirname(__file__)), name, "__init__.py")
        if found and os.path.realpath(found) != os.path.realpath(ours):
            place = os.path.dirname(found) if os.path.basename(found) == "__init__.py" else found
            raise ImportError(
                f"novikoff needs its own package `{name}`, but {place} has that name and hides it.\n"
                "Rename that, or use novikoff from another folder or virtual environment.",
                name=name,
            )


def guard() -> None:
    """If a package is hidden, let the import of any part of novikoff that needs it fail with that explanation."""
    try:
        check()
    except ImportError:
        sys.meta_path.insert(0, _Explainer())


class _Explainer:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        # The command line explains it without a traceback.
        if name.startswith("novikoff.") and name not in ("novikoff.cli", "novikoff.__main__"):
            check()
