"""What can be told of a fix from the text before and after it."""

import re
from collections import Counter

from .program import Program

# No generated string holds the start of a comment.
C_COMMENT = re.compile(r"/\*.*?\*/|//.*")
FORTRAN_COMMENT = re.compile(r"!(?!\$).*|!\$")
# A fix may change a macro's body, but the macro must stay.
DIRECTIVE = re.compile(r"^[ \t]*(#define \w+|#.*)", re.MULTILINE)


def squeeze(text: str) -> str:
    return "".join(text.split())


def keepsakes(program: Program, name: str, text: str) -> Counter[str]:
    comment = FORTRAN_COMMENT if name.endswith(".F90") else C_COMMENT
    found = Counter(s.strip() for s in comment.findall(text) + DIRECTIVE.findall(text))
    for effect in program.effects:
        found[effect] = squeeze(text).count(squeeze(effect))
    return found


def losses(program: Program, fixed: dict[str, str]) -> list[str]:
    """The comments, directives and side effects that are gone."""
    return [
        f"{name} loses '{lost}'"
        for name, text in program.files.items()
        for lost in keepsakes(program, name, text)
        - keepsakes(program, name, fixed[name])
    ]


def changed_sides(program: Program, fixed: dict[str, str]) -> int:
    before, after = (squeeze("".join(v.values())) for v in (program.files, fixed))
    sides = [[squeeze(piece) for piece in side] for side in program.sides]
    if not all(piece in before for side in sides for piece in side):
        raise RuntimeError(f"{program.name} lacks the text of one of its sides")
    return sum(any(piece not in after for piece in side) for side in sides)
