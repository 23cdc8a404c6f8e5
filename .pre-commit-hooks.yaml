- id: sentorder-check
  name: sentorder check
  description: Find misplaced, off-topic and repeated sentences.
  entry: sentorder check
  language: python
  files: '(?i)\.(md|markdown|mdx|qmd|rmd|tex)$'
  # Each process would load the model.
  require_serial: true
