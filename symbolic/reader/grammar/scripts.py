"""The grammar of what stands after an operand: a power, a subscript, a transpose or a factorial."""

from __future__ import annotations

from dataclasses import replace

from symbolic.reader.grammar import slips
from symbolic.reader.grammar.expressions import Expressions
from symbolic.reader.grammar.syntax import Call, Factors, Name, Raised, Subscripted, Syntax, Table, Terms, bare
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tables import BRACKETS


class Scripts(Expressions):
    def script(self, base: Syntax, first: Place) -> Syntax:
        token = self.take()
        if token.text in ("'", ".T", "top"):
            return Call(self.since(first), "transpose", [base], token.text)
        if token.text == "!":
            if self.sign == "!":
                raise token.place.error("the double factorial is not supported")
            self.note_count(base)
            return Call(self.since(first), "factorial", [base])
        if token.text == "_":
            if (self.glued() and self.accept("+")) or self.accept("{", "+", "}"):
                return Call(self.since(first), "relu", [base])
            start, (lower, _) = self.at, self.subscripts()
            if isinstance(bare(base), Table) and "times" in self.signs[start : self.at]:  # its size, and no entry
                return base
            return Subscripted(self.since(first), base, lower)
        if token.text == "^" and (entry := self.of_the_matrix(base, first)):
            return entry
        if token.text == "^" and (marks := self.marks()):
            for function, option in marks:
                base = Call(self.since(first), function, [base], option)
            return base
        sign = token.text
        if sign == "^" and self.signs[self.at : self.at + 2] == ["{", ".*"]:  # x^{\circ 2}
            opening, sign = self.take(), ".^"
            self.at += 1
            exponent = self.bracket(opening)
        else:
            exponent = self.exponent()
            slips.refuse_order(base, exponent)
            if self.is_typed_rate(base, exponent):
                exponent = self.with_rate(exponent)
            elif exponent.place.text.lstrip("-−") == "1" and self.is_cut_by_slash():
                raise exponent.place.error("this exponent may go on past the slash", "Put it in brackets.")
            if sign != "^" and self.sign == "_":
                exponent = self.script(exponent, exponent.place)
        if isinstance(base, Raised):
            raise token.place.error("a power of a power needs brackets", "Write (a^b)^c or a^(b^c).")
        return Raised(self.since(first), base, exponent, sign)

    def of_the_matrix(self, entry: Syntax, first: Place) -> Syntax | None:
        """`A_{ij}^T` is printed as `A^T_{ij}` is, and so is an entry of the transpose. `A_{ij}^{-1}` may be one too."""
        if not isinstance(entry, Name | Subscripted) or len(entry.lower) != 2 or not set(entry.lower) <= set("ijkl"):
            return None
        if isinstance(entry, Name) and (entry.upper or not entry.stem[0].isupper()):
            return None
        whole = entry.base if isinstance(entry, Subscripted) else replace(entry, lower=(), commas=False)
        start = self.at
        if self.vocabulary.grouping == "entry" and [t.text for t in self.tokens[start : start + 4]] == [*"{-1}"]:
            raised: Syntax = Raised(first, whole, self.exponent(), "^")
        elif [function for function, _ in self.marks()] == ["transpose"]:
            raised = Call(self.since(first), "transpose", [whole], "")
        else:
            self.at = start
            return None
        self.names = [whole if name is entry and isinstance(whole, Name) else name for name in self.names]
        return Subscripted(self.since(first), raised, entry.lower)

    def is_typed_rate(self, base: Syntax, exponent: Syntax) -> bool:
        """Whether this is `e^2x` or `e^-wx` as it is typed. In LaTeX the x of the first stands on the line."""
        if not isinstance(base, Name) or base.full != "e":
            return False
        if isinstance(exponent, Terms):
            return self.goes_on_glued() or (self.sign == "^" and isinstance(exponent.terms[0][1], Name))
        return exponent.place.text.isdigit() and "\\" not in base.place.source and self.goes_on_glued()

    def goes_on_glued(self) -> bool:
        return self.token.kind == "name" and self.glued() and self.token.text not in ("e", "d")

    def with_rate(self, start: Syntax) -> Syntax:
        """An exponent with all the names that are glued to it."""
        first = start.terms[0][1] if isinstance(start, Terms) else start
        factors = [("", self.script(first, first.place) if self.sign == "^" else first)]
        while self.goes_on_glued():
            factors.append(("", self.factor()))
        if isinstance(factors[-1][1], Raised) and self.is_cut_by_slash():
            raise self.since(start.place).error("this exponent may go on past the slash", "Put it in brackets.")
        whole = Factors(self.since(first.place), factors) if factors[1:] else factors[0][1]
        return Terms(self.since(start.place), [(True, whole)]) if isinstance(start, Terms) else whole

    def is_cut_by_slash(self) -> bool:
        """Whether a slash and a number are glued to an exponent with no brackets, as in `x^-1/2`."""
        return self.sign == "/" and self.glued() and self.tokens[self.at + 1].kind == "number" and self.glued(1)

    def marks(self) -> list[tuple[str, str]]:
        """The operations of `^T`, `^{-T}`, `^+` and the like, if one of these comes next."""
        start = self.at
        opening = self.take().text if self.sign in ("{", "(") else ""
        inverse = self.accept("-")
        wrapped = self.accept("{")
        token = self.token
        marks: list[tuple[str, str]] = []
        letters = ("T", "t") if self.vocabulary.grouping == "t" else ("T",)
        if self.sign in ("top", "prime") or (token.kind == "name" and token.text in letters):
            letter = "T" if token.kind == "name" and not token.font and not inverse else ""
            letter = "'" if self.sign == "prime" and not inverse else letter
            marks = [("inv", "")] * inverse + [("transpose", letter)]
        elif self.sign in ("+", "dagger") and not inverse:
            marks = [("pinv", self.sign)]
        self.at += 1
        if marks and (not wrapped or self.accept("}")) and (not opening or self.accept(BRACKETS[opening])):
            return marks
        self.at = start
        return []
