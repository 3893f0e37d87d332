"""What LaTeX and its common packages define, as far as it bears on what a reader sees."""

from __future__ import annotations


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


DISPLAYS = _names(
    "equation align alignat xalignat flalign gather multline eqnarray displaymath math dmath IEEEeqnarray empheq"
)
# These belong inside a formula, but MathJax typesets them anywhere.
INNER = _names(
    """aligned alignedat gathered split multlined cases dcases rcases array matrix bmatrix pmatrix vmatrix Bmatrix
    Vmatrix smallmatrix"""
)
VERBATIM = _names(
    "verbatim Verbatim BVerbatim lstlisting minted comment alltt filecontents pycode python sageblock CCSXML"
)
# Their equations are assignments and coordinates.
UNCHECKED = _names("tikzpicture tikzcd pgfpicture picture algorithmic algorithm")
LISTS = _names("enumerate itemize description parts subparts compactenum compactitem inparaenum tasks list")
APART = _names("tabular tabularx tabulary longtable tblr table figure subfigure wrapfigure")
PROBLEMS = _names("problem question exercise prob exer homeworkProblem Problem Question Exercise")
HEADINGS = {r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4, r"\frametitle": 4}
PROBLEM_LEVEL = 3
ITEMS = _names(r"\item \part \subpart \task")
TEXTS = _names(r"\text \textrm \textit \textbf \textsf \texttt \textnormal \textup \mbox \hbox \emph \tag \fbox")

# A document that redefines one of these changes how it looks, and not what it says.
FIXED = frozenset(
    {*HEADINGS, *(f"\\{end}{name}{star}" for name in DISPLAYS | INNER for end in ("", "end") for star in ("", "*"))}
    | _names(r"\begin \end \item \left \right \label \tag \input \include \par \document \enddocument \\ \sqrt")
    | _names(r"\enumerate \endenumerate \itemize \enditemize \maketitle \caption \footnote")
    | _names(r"\description \enddescription \tiny \scriptsize \footnotesize \small \normalsize \large \Large")
    | _names(r"\LARGE \huge \Huge")
) - _names(r"\matrix \math \split \array")


def _each(arguments: str, body: str, names: str) -> str:
    return "".join(rf"\NewDocumentCommand{name}{{{arguments}}}{{{body}}}" for name in names.split())


STANDARD = "".join(
    [
        _each(
            "",
            "",
            r"""\xspace \protect \scriptscriptstyle \scriptstyle \delimsize \boldmath \unboldmath \tiny \scriptsize
            \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \nobreak \unskip \ignorespaces \long
            \protected \outer \noexpand \leavevmode \hfil \noindent \centering \pause \normalfont \relax
            \makeatletter \makeatother \allowdisplaybreaks \negmedspace \negthickspace \mathstrut""",
        ),
        _each("", r"\,", r"\medspace \thickspace"),
        _each("s m", r"\par #2 ", r"\paragraph \subparagraph"),
        _each(
            "s o m",
            "",
            r"""\sout \xout \st \deleted \phantom \hphantom \vphantom \vspace \color \require \index \includegraphics
            \cite \citep \citet \ref \cref \Cref \autoref \pageref \pagestyle \thispagestyle \bibliography
            \bibliographystyle \lstinputlisting \verbatiminput \lstset \tikzset \hypersetup \noalign \cline
            \stepcounter \refstepcounter \newcounter \usetikzlibrary \mspace \cellcolor \rowcolor \typeout""",
        ),
        _each("o m m", "", r"\setlength \addtolength \setcounter \addtocounter \rule \inputminted \numberwithin"),
        _each("o m m m", "", r"\definecolor \addcontentsline"),
        _each("s m o m o", "", r"\newtheorem"),
        _each("o m m", "#3", r"\textcolor \class \cssId \style"),
        _each("o m", "#2", r"\bbox \added \hl \uline \shoveleft \shoveright \cramped \AtBeginDocument \Aboxed"),
        _each("o", "", r"\MoveEqLeft \displaybreak \pagebreak \nopagebreak"),
        _each("o m m", "#2", r"\replaced \texorpdfstring"),
        _each("m", "#1", r"\mathopen \mathclose \mathinner \mathpunct \vcenter"),
        _each("m m m m", "#1", r"\mathchoice"),
        _each("m", r"\ifmmode#1\else$#1$\fi", r"\ensuremath"),
        _each("m", r"\in@box{#1}", r"\fbox \framebox"),
        _each("o m m", r"\in@box{#3}", r"\colorbox"),
        _each("m o m", r"\in@box{#3}", r"\scalebox \raisebox"),
        _each("s m m m", r"\in@box{#4}", r"\resizebox \fcolorbox"),
        _each("m", r"\expandafter\newif\csname if#1\endcsname", r"\newboolean \newbool \newtoggle \providetoggle"),
        _each("m m", r"\csname#1#2\endcsname", r"\setboolean \setbool \settoggle"),
        _each("m", r"\csname#1true\endcsname", r"\toggletrue \booltrue"),
        _each("m", r"\csname#1false\endcsname", r"\togglefalse \boolfalse"),
        _each("m m m", r"\csname if#1\endcsname#2\else#3\fi", r"\iftoggle \ifbool"),
        _each("m m m", r"\ifdefined#1#2\else#3\fi", r"\ifdef"),
        _each("m m m", r"\ifcsname#1\endcsname#3\else#2\fi", r"\@ifundefined"),
        _each("m m", r"\ifthenelse{\equal{#1}{#2}}", r"\ifstrequal"),
        _each("m", r"\ifthenelse{\equal{#1}{}}", r"\ifblank \ifstrempty"),
        _each("m", r"\ifthenelse{\equal{#1}{\NoValue}}", r"\IfNoValueTF"),
        _each("m m", r"\IfNoValueTF{#1}{#2}{}", r"\IfNoValueT \IfValueF"),
        _each("m m", r"\IfNoValueTF{#1}{}{#2}", r"\IfNoValueF \IfValueT"),
        _each("m m m", r"\IfNoValueTF{#1}{#3}{#2}", r"\IfValueTF"),
        _each("m", r"\ifthenelse{\equal{#1}{\BooleanTrue}}", r"\IfBooleanTF"),
        _each("m m", r"\IfBooleanTF{#1}{#2}{}", r"\IfBooleanT"),
        _each("m m", r"\IfBooleanTF{#1}{}{#2}", r"\IfBooleanF"),
        _each("m m s", r"\IfBooleanTF{#3}{#1}{#2}", r"\@ifstar"),
        _each("m m", r"\newcommand#1{\mathbf{#2}}", r"\bmdefine"),
    ]
)

# The reader knows \norm, \abs, \dd, \dv, \pdv and \grad in any document.
PHYSICS = "".join(
    [
        r"""\NewDocumentCommand\qty{t\big t\Big t\bigg t\Bigg}{\qty@round}\let\quantity\qty
        \NewDocumentCommand\qty@round{d()}{\IfValueTF{#1}{\pqty{#1}}{\qty@square}}
        \NewDocumentCommand\qty@square{o}{\IfValueTF{#1}{\bqty{#1}}{\qty@bars}}
        \NewDocumentCommand\qty@bars{d||}{\IfValueTF{#1}{\vqty{#1}}{\Bqty}}
        \NewDocumentCommand\mqty{s d()}{\IfValueTF{#2}{\pmqty{#2}}{\mqty@square}}\let\smqty\mqty
        \NewDocumentCommand\mqty@square{o}{\IfValueTF{#1}{\bmqty{#1}}{\mqty@bars}}
        \NewDocumentCommand\mqty@bars{d||}{\IfValueTF{#1}{\vmqty{#1}}{\mqty@bare}}""",
        _each("s m", r"\left(#2\right)", r"\pqty"),
        _each("s m", r"\left[#2\right]", r"\bqty"),
        _each("s m", r"\left|#2\right|", r"\vqty \absolutevalue"),
        _each("s m", r"\left\{#2\right\}", r"\Bqty"),
        _each("m", r"\begin{pmatrix}#1\end{pmatrix}", r"\pmqty \Pmqty \spmqty"),
        _each("m", r"\begin{bmatrix}#1\end{bmatrix}", r"\bmqty \sbmqty"),
        _each("m", r"\begin{vmatrix}#1\end{vmatrix}", r"\vmqty \mdet \matrixdeterminant"),
        _each("m", r"\begin{matrix}#1\end{matrix}", r"\mqty@bare"),
        _each("s m", r"\mathbf{#2}", r"\vb \vectorbold"),
        _each("s m", r"\vec{#2}", r"\va \vectorarrow"),
        _each("s m", r"\hat{\mathbf{#2}}", r"\vu \vectorunit"),
        _each("", r"\cdot", r"\vdot \dotproduct"),
        _each("", r"\nabla", r"\gradient"),
        _each("", r"\operatorname{tr}", r"\tr \Tr \trace \Trace"),
        _each("", r"\pdv", r"\partialderivative \pderivative"),
        _each("", r"\dv", r"\derivative"),
        _each("s m", r"\left.#2\right|", r"\eval \evaluated"),
        _each("s m g", r"\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle", r"\ip \innerproduct \braket"),
        _each("s m", r"\left\langle#2\right\rangle", r"\ev \expval"),
        _each("s m", r"\quad\text{#2}\quad", r"\qq \qqtext"),
        _each("", r",\quad", r"\qc \qcomma"),
        *(_each("", rf"\quad\text{{{word}}}\quad", rf"\q{word}") for word in _names("and or if for since otherwise")),
    ]
)
