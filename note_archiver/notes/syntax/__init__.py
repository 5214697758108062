"""The one parser of notes: front matter, code, tags, pins and links.

`notes.outline` and `notes.links` are built on it, so they agree. A new form of link is a function in the
`*_links.py` file of its format. `notes.links.FINDERS` says which format a file has.
"""
