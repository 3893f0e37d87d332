// Each example is a name and the fields of its tab's form.

const THREE_POINTS = ["1, 2, +1", "-1, -1, +1", "1, -2, -1"];

const RIDGE = String.raw`\section*{Ridge regression}
Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $\lambda > 0$, and define
\[ J(w) = \|Xw - y\|^2 + \lambda \|w\|^2. \]
Multiplying out,
\begin{align*}
  J(w) &= (Xw - y)^T (Xw - y) + \lambda w^T w \\
       &= w^T X^T X w - 2 y^T X w + y^T y + \lambda w^T w.
\end{align*}
So the gradient is
\begin{align*}
  \nabla_w J(w) &= 2 X^T X w - 2 X^T y + 2 \lambda w \\
                &= 2 (X^T X - \lambda I) w - 2 X^T y.
\end{align*}
`;

const TRIANGLE = String.raw`Theorem. Let $u, v \in \mathbb{R}^d$. Then
$$ \|u + v\| \le \|u\| + \|v\| $$

Proof. Expand the square, and bound the cross term.
$$ \|u + v\|^2 = \|u\|^2 + 2 u \cdot v + \|v\|^2 \\
\le \|u\|^2 + 2 \|u\| \|v\| + \|v\|^2 \\
= (\|u\| + \|v\|)^2 $$
`;

export const EXAMPLES = {
  derive: {
    "Quadratic form": { formula: "x^T A x", wrt: "x" },
    "Symmetric form, by entries": { formula: "x^T A x", given: "A symmetric", wrt: "x", method: "components" },
    "Perceptron criterion": { formula: "sum_{i: c^T y_i <= 0} -c^T y_i", given: "Y: n x d rows y_i", wrt: "c" },
    "Squared error": { formula: "||Y c - b||^2", wrt: "c" },
    "Normal equations": { formula: "||Y c - b||^2", wrt: "c", find: "minimiser" },
    "Ridge regression": {
      formula: String.raw`\|Y c - b\|^2 + \epsilon \|c\|^2`,
      given: "epsilon: scalar positive",
      wrt: "c",
      find: "minimiser",
    },
    "Hessian of the logistic loss": {
      formula: "sum_i log(1 + exp(-y_i w^T x_i))",
      given: "X: n x d rows x_i; y: n signs",
      wrt: "w",
      find: "hessian",
    },
    "A maximum likelihood": {
      formula: "h log(p) + t log(1 - p)",
      given: "h > 0; t > 0",
      wrt: "p",
      find: "maximiser",
    },
    "A maximum under a constraint": {
      formula: "sum_k c_k log(p_k)",
      given: "c: K positive",
      wrt: "p",
      find: "maximiser",
      constraints: "sum(p) = 1",
    },
    "The dual of the SVM": {
      formula: "||w||^2 / 2",
      given: "X: n x d rows x_i; y: n signs",
      wrt: "w, b",
      find: "minimiser",
      constraints: "y_i (w^T x_i + b) >= 1",
      dual: "on",
    },
  },
  check: {
    "A right answer": { reference: "grad_c(||Y c - b||^2)", answer: "2 Y^T Y c - 2 Y^T b" },
    "A matrix taken as symmetric": { reference: "grad_x(x^T A x)", answer: "2 A x", given: "A: n x n" },
    "The least-squares solution": { reference: "argmin_c(||Y c - b||^2)", answer: "(Y^T Y)^-1 Y^T b" },
    "A worked solution with a slip": {
      mode: "steps",
      steps: [
        "grad_c(||Y c - b||^2)",
        "= grad_c(c^T Y^T Y c - 2 b^T Y c + b^T b)",
        "= 2 Y^T Y c - Y^T b",
        "= Y^T (2 Y c - b)",
      ].join("\n"),
    },
    "A bound under hypotheses": {
      mode: "steps",
      steps: "||theta + y x||^2\n= ||theta||^2 + 2 y theta^T x + ||x||^2\n<= ||theta||^2 + R^2",
      given: "theta: d; x: d; y in {-1, 1}\ny theta^T x <= 0; ||x|| <= R",
    },
    "A proof of the triangle inequality": { mode: "theorem", theorem: TRIANGLE },
  },
  homework: {
    "Ridge regression, with a slip": { text: RIDGE, kind: "tex" },
  },
  perceptron: {
    "Three points, 13 updates": { points: THREE_POINTS.join("\n") },
    "The same in reverse, 7 updates": { points: [...THREE_POINTS].reverse().join("\n") },
    "The order decides the line": { points: "1, 0, +1\n1, 1, +1" },
    "A line that needs an offset": { points: "1, 1, -1\n2, 0, -1\n2, 3, +1\n3, 2, +1", offset: "on" },
    "XOR, which no line separates": { points: "0, 0, -1\n0, 1, +1\n1, 0, +1\n1, 1, -1", offset: "on" },
  },
};
