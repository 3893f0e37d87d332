"""The spellings that the reader knows."""

from __future__ import annotations

from symbolic.terms.functions import FUNCTIONS


def _each(table: dict[str, str]) -> dict[str, str]:
    """Turn {meaning: "its spellings"} into {spelling: meaning}."""
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LETTERS = _each({
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε ϵ", "zeta": "ζ", "eta": "η", "theta": "θ ϑ",
    "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ µ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "upsilon": "υ", "phi": "φ ϕ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ",
    "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ", "Upsilon": "Υ", "Phi": "Φ", "Psi": "Ψ",
    "Omega": "Ω", "ell": "ℓ",
})  # fmt: skip
GREEK = frozenset(_LETTERS.values())
VARIANTS = {rf"\var{name}": name for name in ("epsilon", "theta", "phi", "rho", "kappa", "sigma")}
VARIANTS |= {rf"\var{name}": name for name in GREEK if name[0].isupper()}

UNICODE = {char: "\\" + name for char, name in _LETTERS.items()} | _each({
    "-": "− – — ‐ ‑", "*": "∗ ⋆ ★", "'": "′ ’", "''": "″", "/": "÷ ∕ ⁄", "|": "∣", r"\|": "‖ ∥", r"\cdot": "· ⋅ ∙ •",
    r"\times": "×", r"\odot": "⊙", r"\circ": "∘ ○", r"\oslash": "⊘", r"\top": "⊤", r"\dagger": "†", r"\nabla": "∇",
    r"\partial": "∂", r"\sum": "∑", r"\prod": "∏", r"\sqrt": "√", r"\le": "≤ ⩽", r"\ge": "≥ ⩾", r"\ne": "≠",
    r"\in": "∈", r"\notin": "∉", r"\langle": "⟨ 〈", r"\rangle": "⟩ 〉", r"\llbracket": "⟦", r"\rrbracket": "⟧",
    r"\approx": "≈", r"\implies": "⇒ ⟹", r"\iff": "⇔ ⟺", r"\to": "→", r"\gets": "←", ":=": "≔ ≜", r"\equiv": "≡",
    r"\succ": "≻", r"\pm": "±", r"\infty": "∞", r"\dots": "… ⋯", r"\int": "∫", r"\otimes": "⊗", r"\propto": "∝",
    r"\succeq": "≽ ⪰", r"\prec": "≺", r"\preceq": "≼ ⪯", r"\sim": "∼", r"\forall": "∀", r"\exists": "∃", r"\cap": "∩",
    r"\cup": "∪", r"\neg": "¬", r"\perp": "⊥ ⟂ ⫫", r"\land": "∧", r"\lor": "∨",
    r"\downarrow": "↓", r"\uparrow": "↑", r"\vdots": "⋮ ⋱", r"\setminus": "∖", r"\because": "∵",
    r"\therefore": "∴",
    "{": "〖", "}": "〗", r"\frac{1}{2}": "½", r"\frac{1}{3}": "⅓", r"\frac{1}{4}": "¼", r"\frac{3}{4}": "¾",
})  # fmt: skip

# The parser's signs. A bar that is known to open or to close carries < or >.
SIGNS = _each({
    "cdot": r"\cdot \cdotp \bullet \centerdot", "times": r"\times", "*": r"\ast \star", "/": r"\div",
    ".*": r"\odot \circ", "./": r"\oslash", ".^": ".**", "top": r"\top \intercal", "dagger": r"\dagger \dag",
    "prime": r"\prime", "frac": r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac", "sqrt": r"\sqrt",
    "nabla": r"\nabla \grad \triangledown \bigtriangledown", "partial": r"\partial", "sum": r"\sum", "prod": r"\prod",
    "|": r"\vert \mid", "|<": r"\lvert", "|>": r"\rvert", "‖": r"\| \Vert \parallel", "‖<": r"\lVert", "‖>": r"\rVert",
    "⟨": r"\langle", "⟩": r"\rangle", "⟦": r"\llbracket", "⟧": r"\rrbracket", "[": r"\lbrack", "]": r"\rbrack",
    "⦃": r"\{ \lbrace", "⦄": r"\} \rbrace", ":": r"\colon", "_": r"\_", "%": r"\%",
    "=": r"== \equiv", ":=": r"\coloneqq \coloneq \triangleq \defeq \doteq", "<": r"\lt", ">": r"\gt",
    "<=": r"\le \leq \leqslant \leqq", ">=": r"\ge \geq \geqslant \geqq",
    "!=": r"\ne \neq", "in": r"\in", "notin": r"\notin",
    "≈": r"\approx \simeq \cong", "∝": r"\propto", "~=": r"\sim", "≻": r"\succ", "≽": r"\succeq \succcurlyeq",
    "≺": r"\prec", "≼": r"\preceq \preccurlyeq", "≪": r"\ll", "≫": r"\gg",
    "not": r"\nleq \ngeq \nless \ngtr \nsucc \nsucceq \nprec \npreceq \nsim \ncong \napprox",
    "=>": r"==> \implies \Rightarrow \Longrightarrow \therefore \rArr \Rarr \Downarrow",
    "<=>": r"\iff \Leftrightarrow \Longleftrightarrow \lrArr \Lrarr \hArr \Updownarrow",
    "->": r"\to \rightarrow \longrightarrow \mapsto", "<-": r"\gets \leftarrow \longleftarrow",
    "±": r"\pm", "∞": r"\infty \infin", "∀": r"\forall", "∃": r"\exists", "or": r"\lor \vee",
    "∩": r"\cap", "∪": r"\cup", "¬": r"\neg \lnot", "⊥": r"\perp \bot", "∖": r"\setminus \backslash",
    "∁": r"\complement", "↓": r"\downarrow \searrow", "↑": r"\uparrow \nearrow",
    "and": r"\land \wedge", ".T": ".'",
    "dots": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots \vdots \ddots .... ... ..",
})  # fmt: skip
COMPARISONS = words("< <= > >= = !=")
RELATIONS = COMPARISONS | words(":= in notin not ≈ ∝ ~= ≻ ≽ ≺ ≼ ≪ ≫ => <=> -> <-")
BRACKETS = {"(": ")", "[": "]", "{": "}", "⦃": "⦄", "⟦": "⟧", "⟨": "⟩", "|<": "|>", "‖<": "‖>", "begin": "end"}
CLOSERS = frozenset(BRACKETS.values())
OPERATORS = words("+ - * @ cdot times / .* ./ .^ ** ^ _")

FONTS = _each({
    "mathbf": r"\mathbf \textbf \bold", "boldsymbol": r"\boldsymbol \bm \pmb \mathbfit \symbf",
    "mathcal": r"\mathcal \mathscr", "mathbb": r"\mathbb \mathds \mathbbm \Bbb", "mathsf": r"\mathsf",
    "mathrm": r"\mathrm \operatorname \operatornamewithlimits \mathtt", "": r"\mathit \mathnormal",
})  # fmt: skip
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathsf", r"\cal": r"\mathcal", r"\it": r"\mathit"}
ACCENTS = _each({
    "bar": r"\bar \Bar \overline", "hat": r"\hat \Hat \widehat", "tilde": r"\tilde \Tilde \widetilde",
    "vec": r"\vec \Vec \overrightarrow \underline",
})  # fmt: skip
TEXTS = words(r"\text \textrm \textit \textsl \textsf \texttt \textnormal \textup \textsc \mbox \hbox \emph")
SPACES = words(r"\, \; \: \> \quad \qquad \enspace \thinspace \medspace \thickspace \hfill \space ~") | {
    "\\ ",
    "\\\n",
    "\\\r",
    "\\\t",
}
SILENT = words(
    r"""\! \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \allowbreak \relax \strut \mathstrut
    \qed \qedhere \blacksquare \square \checkmark \displaybreak \small \large \Large \negthinspace \middle
    \Box \hline \normalsize \footnotesize \scriptsize \huge \scriptscriptstyle \negmedspace \hdashline
    \non \nn \nonum"""
)
ROW_ENDS = words(r"\\ \newline \cr $ \[ \] \( \)")
SIZERS = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SIZERS |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r"}
DROPPED = words(
    r"\label \tag \hspace \vspace \phantom \hphantom \vphantom \color \intertext \shortintertext \eqref \eqno"
)
UNWRAPPED = words(
    r"""\boxed \ensuremath \mathop \mathrel \mathbin \mathord \smash \mathclap \mathllap \mathrlap \lefteqn
    \underbrace \overbrace \substack \mathlarger \mathsmaller"""
)
LAYOUTS = words(
    "align aligned alignat alignedat flalign eqnarray split equation gather gathered multline displaymath math"
)
CASES = words("cases dcases rcases")
MATRICES = words("bmatrix pmatrix matrix smallmatrix bsmallmatrix psmallmatrix Bmatrix vmatrix array")

# Every function by its name in lower case.
FUNCTION_NAMES = {name: row.name for row in FUNCTIONS.values() for name in (row.name, *row.aliases)} | _each({
    "tr": "tr trace", "det": "det", "logdet": "logdet", "diag": "diag", "inv": "inv", "pinv": "pinv", "norm": "norm",
    "transpose": "transpose", "sum": "sum", "prod": "prod", "mean": "mean", "softmax": "softmax", "dot": "dot",
    "logsumexp": "logsumexp lse", "max": "max maximum maximize maximise",
    "min": "min minimum minimize minimise", "outer": "outer", "ones": "ones",
    "zeros": "zeros", "eye": "eye", "grad": "grad nabla", "hess": "hess", "jac": "jac", "arg": "arg",
    "argmin": "argmin", "argmax": "argmax", "square": "square", "solve": "solve", "sec": "sec", "sech": "sech",
    "lim": "lim", "int": "int", "binom": "binom dbinom tbinom", "factorial": "factorial", "cbrt": "cbrt",
})  # fmt: skip

# Words that arrive as one `name` token, whether typed, set in \text or \operatorname, or written as a command.
WHOLE_WORDS = words(
    """Var var Cov cov Corr corr Pr Prob KL Std Bernoulli Bern Ber Binomial Bin Poisson Pois Uniform Unif Normal
    Gaussian Exponential Geometric Beta Categorical Cat Multinomial Laplace Dirichlet Bias MSE"""
)

# Numbers, which would cancel letter by letter if they were read as products.
ABBREVIATIONS = words("TP TN FP FN TPR FPR TNR FNR RSS TSS ESS SSR SSE SST SSM MSR")
STATISTICS = words("SD SE SSE RSS RMSE MAE MISE")  # before a bracket, functions that have only a name

UNSUPPORTED = {
    **dict.fromkeys(words(r"\otimes \oplus \cancel \limsup \liminf \iint \iiint \oint \lfloor \lceil \mod \bmod"), ""),
    **dict.fromkeys(words(r"\pmod \mp \ddot \bigcup \bigcap \bcancel \xcancel \cancelto \subset \subseteq"), ""),
    r"\sup": r"If the bound is reached, write \max.",
    r"\inf": r"If the bound is reached, write \min.",
    r"\dot": r"A product is written \cdot. Give a derivative in time a name of its own.",
}

KNOWN_COMMANDS = frozenset(
    {*SIGNS, *FONTS, *ACCENTS, *TEXTS, *SIZERS, *UNWRAPPED, *VARIANTS, r"\begin", r"\end", r"\quad"}
    | {"\\" + name for name in (*GREEK, *FUNCTION_NAMES)}
)
