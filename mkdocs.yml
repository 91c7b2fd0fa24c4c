site_name: ruleslawyer
site_description: Proves things about tabletop rulebooks.
site_dir: dist/manual
use_directory_urls: false
strict: true
exclude_docs: "*.py\n*.pyc"
hooks:
  - docs/hooks.py
validation:
  anchors: warn
markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.indexes
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
