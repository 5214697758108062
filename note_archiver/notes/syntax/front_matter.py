"""The block of YAML or TOML that may open a note."""

import re
import tomllib

FRONT_MATTER = re.compile(
    r"""
    \A \ufeff? (?: [ \t]*+ \r?\n )*+
    (?: --- | (?P<toml> \+\+\+ ) ) [ \t]*+ \r?\n
    (?P<content> (?: (?!```) .*+ \n )*? )        # a fence shows that the first line was only a rule
    (?(toml) \+\+\+ | (?: --- | \.\.\. ) ) [ \t]*+ \r? (?: \n | \Z )
    """,
    re.VERBOSE,
)
TOML_OPENING = re.compile(r"""(?:\s|#.*+)*+(?:\[[\w.]++\]\s|[\w"'.-]++[ \t]*+=)""")
MAX_PARSED = 8000  # characters


def body_start(text: str) -> int:
    found = FRONT_MATTER.match(text)
    return found.end() if found else 0


def split_front_matter(text: str) -> tuple[str, str]:
    found = FRONT_MATTER.match(text)
    if not found:
        return "", text
    return found["content"], text[found.end() :]


def read_properties(front: str) -> dict[str, object]:
    """The front matter by lower-case key. YAML's values stay text. Broken front matter has no properties."""
    if not front.strip() or len(front) > MAX_PARSED:
        return {}
    import yaml

    try:
        if TOML_OPENING.match(front):
            found = tomllib.loads(front)
        else:
            found = yaml.load(front, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    if not isinstance(found, dict):
        return {}
    return {str(key).lower(): value for key, value in found.items()}
