"""The public names, signatures and flags are pinned, so that a break shows.

Run as a module, this prints the listing. A line may be added to the pinned file; one that changes or goes is a break.
"""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import novikoff
import novikoff.testing
from novikoff.cli import COMMANDS

PINNED = Path(__file__).with_name("public_interface.txt")


def signature(function):
    found = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in found.parameters.values()]
    return str(found.replace(parameters=parameters, return_annotation=found.empty))


def members(name, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for member in sorted({*fields, *dir(kind)} - set(dir(ValueError))):
        value = inspect.getattr_static(kind, member, None)
        if not member.startswith("_") and member not in ("of", "json_extras"):
            yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def listing():
    for module in (novikoff, novikoff.testing):
        for name in sorted(module.__all__):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield from [path, *members(path, value)]
            else:
                yield path + signature(value)
    for name in COMMANDS:
        for parameter in import_module(f"novikoff.cli.{name}").command.params:
            yield f"$ novikoff {name} {' '.join(parameter.opts)}"


def test_the_public_interface_is_the_pinned_one():
    assert list(listing()) == PINNED.read_text(encoding="utf-8").splitlines()


def test_public_functions_have_examples():
    values = [getattr(module, name) for module in (novikoff, novikoff.testing) for name in module.__all__]
    assert [f.__name__ for f in values if not inspect.isclass(f) and ">>>" not in (f.__doc__ or "")] == []


if __name__ == "__main__":
    print(*listing(), sep="\n")
