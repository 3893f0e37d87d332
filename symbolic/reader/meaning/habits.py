"""What a course means by a name that it does not declare."""

from __future__ import annotations

from symbolic.reader.grammar import declarations
from symbolic.reader.grammar.syntax import Name, letter_of
from symbolic.reader.lexing.tables import ABBREVIATIONS, words
from symbolic.reader.meaning.plans import Want
from symbolic.reader.meaning.sizes import ANY, FEATURES, SAMPLES, USUAL, Form, Sizes

# The readings of something, the usual one first, each with the cost of taking it.
Options = tuple[tuple[str, int], ...]

_VECTORS = words("x w theta beta u v")
_SCALARS = words("lambda eta epsilon gamma sigma tau rho n m k")
_SCALAR_CAPITALS = words("C D J K L M N R T Z")
BOUNDS = words("C G L N R T")  # numbers, if all that is said of them is a sign
DIVISORS = words("sigma pi tau ell m n N")  # after a slash and a number, they stand under the line too
FEATURE_MAPS = words("phi psi Phi")
KERNELS = words("k K kappa")
ARBITRARY = words("k K kappa F G J L u v w x y z")  # more letters that may be any function
SQUARE = declarations.SQUARE
COUNTS = ("n", "m", "N")

# What it costs a reading to need one of these.
BROADCAST, LENIENT, POINTLESS = 3, 3, 5


def is_capital(name: str) -> bool:
    return name[0].isupper()


def is_bold(name: Name) -> bool:
    return name.accent == "vec" or name.font in ("mathbf", "boldsymbol")


def is_vector(name: Name) -> bool:
    """Whether habit makes the name a vector, wherever it stands."""
    mean = name.stem.endswith("_bar")
    labelled = bool(name.lower) and name.lower[0].isdigit()
    return not is_capital(name.stem) and (
        is_bold(name) or (letter_of(name.stem) in _VECTORS and not mean and not labelled)
    )


def are_paired(names: list[Name]) -> bool:
    """Whether a course would write these factors side by side for an inner product: arrowed ones, or `w x`."""
    arrowed = any(name.accent == "vec" for name in names)
    return arrowed or [name.full for name in names[-2:]] in (["w", "x"], ["theta", "x"])


def either(usual: str, other: str, cost: int = 1) -> Options:
    return (usual, 0), (other, cost)


def kinds(full: str, name: Name, want: Want) -> Options:
    """Whether a name is a scalar, a column or a matrix."""
    letter = letter_of(full)
    if letter in ABBREVIATIONS:
        return (("scalar", 0),)
    if is_capital(letter):
        if letter == "Y":
            return (
                either("column", "matrix") if want.kind == "column" and not want.firm else either("matrix", "column", 2)
            )
        if letter == "T" and want == Want("column"):  # targets
            return ("column", 0), ("matrix", 1), ("scalar", 1)
        if (letter not in _SCALAR_CAPITALS and len(letter) == 1) or is_bold(name):
            return (("matrix", 0),)
        scalar = (
            letter == "N"
            or (want.kind == "scalar" and letter in _SCALAR_CAPITALS)
            or (name.font == "mathcal" and letter == "L")
        )
        if scalar:
            return either("scalar", "matrix", 4 if letter == "N" else 1)
        return either("matrix", "scalar", 2 if len(letter) == 1 else 6)
    if is_bold(name):
        return (("column", 0),)
    if is_vector(name) and (full != "beta" or want.kind == "column") and not full.endswith("_bar"):
        return either("scalar", "column") if want == ("scalar", True) else either("column", "scalar", 2)
    if letter in _SCALARS:
        return either("column", "scalar") if want == ("column", True) else either("scalar", "column", 4)
    return either("column", "scalar") if want.kind == "column" else either("scalar", "column")


def members(stem: str, name: Name, want: Want) -> Options:
    """The kind of a sequence's members."""
    if letter_of(stem) in ("N", "R", "Z", "L", "J") and not is_bold(name) and want.kind != "matrix":
        return either("scalar", "matrix", 2)
    return kinds(stem, Name(name.place, name.stem, font=name.font, accent=name.accent), want)


def dependent(full: str, name: Name, want: Want) -> Options:
    """The kind of a name that is differentiated, and not defined. Most are costs."""
    if is_bold(name):
        return kinds(full, name, want)
    if is_capital(full):
        return either("matrix", "scalar") if want == ("matrix", True) else either("scalar", "matrix")
    return either("column", "scalar") if want == ("column", True) else either("scalar", "column")


def argument(want: Want, primes: int, sloped: bool) -> Want:
    """What a function that is not declared suggests to its argument. A prime is seldom put on one of a vector."""
    if sloped or want.kind == "column":
        return Want("column")
    return Want("scalar", bool(primes) or want == ("scalar", True))


def values(name: Name, want: Want, takes: list[str], primes: int, sloped: bool) -> Options:
    """Whether a function gives a scalar, a column or a matrix, or applies to "each" entry of its argument."""
    of_array = len(takes) == 1 and takes != ["scalar"]
    letter = letter_of(name.stem)
    each: Options = (("each", 1),) if of_array else ()
    if is_bold(name) and not is_capital(letter):
        return ("column", 0), *each, ("matrix", 3)
    if of_array and not sloped and letter in FEATURE_MAPS and not primes and not name.lower:
        return ("column", 0), ("scalar", 1), *each, ("matrix", 3)
    if of_array and not sloped and (primes or want.kind in ("column", "matrix")):
        return ("each", 0), ("column", 1), ("scalar", 1), ("matrix", 3)
    if want == ("matrix", True) or (is_capital(letter) and is_bold(name)):
        return ("matrix", 0), ("scalar", 1), ("column", 2)
    path = takes == ["scalar"] and want != ("scalar", True) and (want.kind == "column" or letter in ("w", "theta"))
    if want == ("column", True) or (path and is_vector(name)):
        return ("column", 0), ("scalar", 1), ("matrix", 2)
    return ("scalar", 0), *each, ("column", 2), ("matrix", 3)


def new_shape(name: str, kind: str, sizes: Sizes, data: bool = False) -> Form:
    """The most general shape of a kind, with the letters that a course would give its sizes."""
    if kind == "scalar":
        return 1, 1
    if kind == "column":
        letter = "d" if name in ("w", "theta", "beta") else "n" if name == "x" else ""
        return sizes.new(letter, USUAL if letter else ANY), 1
    if data or name in ("X", "X_tilde", "Phi"):
        return sizes.new("n", SAMPLES), sizes.new("d", FEATURES)
    return sizes.new(), sizes.new()
