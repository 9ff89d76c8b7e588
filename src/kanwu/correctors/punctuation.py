from kanwu.text.edit import Edit, Level


def find(text: str, level: Level) -> list[Edit]:
    return []
