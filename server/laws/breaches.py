"""A breach of a law, and the comparison that finds most of them."""

_OF_THE_HISTORY = ("revision", "undo", "redo", "undone")


class Breach(Exception):
    def __init__(self, law: int, what: str) -> None:
        super().__init__(f"Law {law}: {what}")
        self.law = law


def difference(one: object, other: object, path: str = "") -> str:
    """Where two views first differ, or nothing."""
    if one == other:
        return ""
    if isinstance(one, dict) and isinstance(other, dict):
        keys = (key for key in one | other if key not in _OF_THE_HISTORY)
        return next(filter(None, (difference(one.get(key), other.get(key), f"{path}.{key}") for key in keys)), "")
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return next(filter(None, (difference(a, b, path) for a, b in zip(one, other, strict=True))), "")
    return f"{path}: {str(one)[-150:]} in place of {str(other)[-150:]}"


def require_same(law: int, what: str, got: object, expected: object) -> None:
    if found := difference(got, expected):
        raise Breach(law, f"{what}: {found}")
