"""The LaTeX symbols that documents may use: each one's character, its ASCII spelling and how it is spaced."""

from __future__ import annotations

import unicodedata
from typing import Literal, NamedTuple

Kind = Literal["plain", "prefix", "large", "binary", "relation", "open", "close", "bar", "comma"]


class Symbol(NamedTuple):
    character: str
    ascii: str
    kind: Kind


# Each entry is the command, its character and, unless that is the command's name, its ASCII spelling.
_ENTRIES: dict[Kind, str] = {
    "plain": r"""
        \epsilon ϵ, \varepsilon ε epsilon, \phi ϕ, \varphi φ phi, \vartheta ϑ theta, \varrho ϱ rho, \varpi ϖ pi,
        \varsigma ς sigma, \varkappa ϰ kappa, \lambda λ, \Lambda Λ, \ell ℓ, \infty ∞ inf, \top ⊤ T, \intercal ⊺ T,
        \bot ⊥ false, \dagger † +, \prime ′ ', \emptyset ∅ {}, \varnothing ∅ {}, \ldots … ..., \dots … ...,
        \dotsc … ..., \cdots ⋯ ..., \dotsb ⋯ ..., \vdots ⋮ :, \ddots ⋱ ..., \checkmark ✓ ok, \square □ QED,
        \Box □ QED, \blacksquare ∎ QED, \angle ∠, \backslash \ \, \% % %, \# # #, \& & &, \_ _ _, \$ $ $,
        \imath ı i, \jmath ȷ j""",
    "prefix": r"\nabla ∇ grad, \partial ∂ d, \forall ∀, \exists ∃, \neg ¬ not, \lnot ¬ not",
    "large": r"\sum ∑, \prod ∏, \int ∫, \bigcup ⋃ union, \bigcap ⋂ intersection",
    "binary": r"""
        + + +, - − -, * ∗ *, \ast ∗ *, \star ⋆ *, \cdot · ., \times × x, \div ÷ /, \pm ± +/-, \mp ∓ -/+,
        \odot ⊙ .*, \circ ∘ .*, \oslash ⊘ ./, \otimes ⊗ kron, \oplus ⊕ (+), \cup ∪ union, \cap ∩ intersect,
        \setminus ∖ \, \land ∧ and, \wedge ∧ and, \lor ∨ or, \vee ∨ or, \bullet ∙ *""",
    "relation": r"""
        = = =, < < <, > > >, : : :, \le ≤ <=, \leq ≤ <=, \ge ≥ >=, \geq ≥ >=, \ne ≠ !=, \neq ≠ !=,
        \leqslant ⩽ <=, \geqslant ⩾ >=, \nleq ≰ !<=, \ngeq ≱ !>=, \ll ≪ <<, \gg ≫ >>, \approx ≈ ~, \sim ∼ ~,
        \simeq ≃ ~, \equiv ≡ ==, \propto ∝, \triangleq ≜ :=, \in ∈, \notin ∉, \subset ⊂, \subseteq ⊆,
        \succ ≻ >, \succeq ⪰ >=, \prec ≺ <, \preceq ⪯ <=, \perp ⊥, \parallel ∥ ||, \mid ∣ |, \to → ->,
        \rightarrow → ->, \longrightarrow ⟶ -->, \gets ← <-, \leftarrow ← <-, \mapsto ↦ |->, \downarrow ↓ ->,
        \searrow ↘ ->, \uparrow ↑ ->, \Rightarrow ⇒ =>, \implies ⟹ =>, \Longrightarrow ⟹ =>, \Leftarrow ⇐ <==,
        \impliedby ⟸ <==, \Leftrightarrow ⇔ <=>, \iff ⟺ <=>, \Longleftrightarrow ⟺ <=>, \vdash ⊢ |-,
        \therefore ∴ so""",
    "open": r"""
        ( ( (, [ [ [, \lbrack [ [, \{ { {, \lbrace { {, \langle ⟨ <, \lvert | |, \lVert ‖ ||,
        \lfloor ⌊ floor(, \lceil ⌈ ceil(""",
    "close": r"""
        ) ) ), ] ] ], \rbrack ] ], \} } }, \rbrace } }, \rangle ⟩ >, \rvert | |, \rVert ‖ ||,
        \rfloor ⌋ ), \rceil ⌉ ), ! ! !""",
    "bar": r"| | |, \vert | |, \| ‖ ||, \Vert ‖ ||",
    "comma": r"; ; ;, \colon : :",
}
_GREEK = [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3C2), *range(0x3C3, 0x3CA)]


def _table() -> dict[str, Symbol]:
    table = {",": Symbol(",", ",", "comma")}
    for letter in map(chr, _GREEK):
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        name = name.capitalize() if letter.isupper() else name
        table["\\" + name] = Symbol(letter, name, "plain")
    for kind, entries in _ENTRIES.items():
        for entry in entries.split(","):
            command, character, *spelling = entry.split()
            table[command] = Symbol(character, spelling[0] if spelling else command[1:], kind)
    return table


SYMBOLS = _table()

# An upright function's name, and whether its subscript goes underneath in a display.
OPERATORS = {
    **dict.fromkeys(["arg", "cos", "cosh", "cot", "deg", "dim", "exp", "ker", "lg", "ln", "log"], False),
    **dict.fromkeys(["arccos", "arcsin", "arctan", "sec", "sin", "sinh", "tan", "tanh"], False),
    **dict.fromkeys(["det", "gcd", "inf", "lim", "max", "min", "Pr", "sup"], True),
}

# An accent's combining character, and the word that follows the name in plain text.
ACCENTS = {
    r"\bar": ("\u0304", "bar"),
    r"\overline": ("\u0305", "bar"),
    r"\hat": ("\u0302", "hat"),
    r"\widehat": ("\u0302", "hat"),
    r"\tilde": ("\u0303", "tilde"),
    r"\widetilde": ("\u0303", "tilde"),
    r"\vec": ("\u20d7", "vec"),
    r"\dot": ("\u0307", "dot"),
    r"\ddot": ("\u0308", "ddot"),
    r"\check": ("\u030c", "check"),
    r"\breve": ("\u0306", "breve"),
}

# In ems.
SPACES = {
    r"\,": 0.17,
    r"\:": 0.22,
    r"\;": 0.28,
    r"\ ": 0.33,
    "~": 0.33,
    r"\enspace": 0.5,
    r"\quad": 1.0,
    r"\qquad": 2.0,
    r"\!": -0.17,
}

SUPERSCRIPTS = dict(
    zip("0123456789+−=()⊤⊺Tabcdefghijklmnoprstuvwxyz′†∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵀᵀᵀᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ′†*", strict=True)
)
SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
BLACKBOARD = dict(zip("CENPQRZ1", "ℂ𝔼ℕℙℚℝℤ𝟙", strict=True))
