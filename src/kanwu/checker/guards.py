from kanwu.text.edit import Edit


def guarded(text: str, edits: list[Edit]) -> list[Edit]:
    return edits
