- id: kanwu
  name: kanwu check
  description: Report errors in Chinese and English text.
  entry: kanwu check --force-exclude
  language: python
  language_version: python3.14
  files: &prose (?i)\.(txt|md|markdown|mdx|html?|srt|vtt|ass|ssa|docx)$
  require_serial: true
- id: kanwu-fix
  name: kanwu fix
  description: Correct the errors in Chinese and English text that are safe to correct unseen.
  entry: kanwu fix --write --force-exclude
  language: python
  language_version: python3.14
  files: *prose
  require_serial: true
