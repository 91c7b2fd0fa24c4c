"""The analysis pages. Each is built once as a document, and then written as HTML or as Markdown."""
