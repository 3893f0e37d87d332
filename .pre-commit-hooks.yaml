- id: novikoff
  name: novikoff
  description: Check the mathematics in LaTeX, Markdown and notebooks.
  entry: novikoff check --hook
  language: python
  files: '(?i)\.(tex|ltx|md|markdown|qmd|rmd|ipynb)$'
  require_serial: true
