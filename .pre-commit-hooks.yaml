- id: kanwu
  name: kanwu check
  description: Report errors in Chinese text.
  entry: kanwu check --force-exclude
  language: python
  files: &prose (?i)\.(txt|md|markdown|mdx|html?|srt|vtt|ass|ssa|docx)$
  require_serial: true
- id: kanwu-fix
  name: kanwu fix
  description: Correct the errors in Chinese text that are safe to correct unseen.
  entry: kanwu fix --write --force-exclude
  language: python
  files: *prose
  require_serial: true
