"""The words of English, British and American, with their counts and their inflections."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

Form = Literal["singular", "plural", "base", "third", "past", "participle", "ing"]
FORMS: tuple[Form, ...] = get_args(Form)
NOUN_FORMS, VERB_FORMS = FORMS[:2], FORMS[2:]


class Lexicon(NamedTuple):
    common: dict[str, int]
    """The words that are written in lower case, each with ten times the logarithm of its count."""
    proper: dict[str, str]
    """The words that are written only with capitals, by their lower case."""
    paradigms: dict[str, str]
    """For each form of a noun or a verb, the paradigms that have it, parted by semicolons.

    A paradigm has two or five cells, parted by commas. Slashes part the variants in a cell.
    """
    adjectives: frozenset[str]

    def knows(self, word: str) -> bool:
        """Whether a word in lower case is spelt rightly."""
        return word in self.common or word in self.proper

    def uncapitalised(self, word: str) -> str:
        """The first word of a sentence as it would be written further on."""
        lower = word.lower()
        stem = lower.partition("'")[0].partition("-")[0]
        return lower if word[1:] == lower[1:] and stem != "i" and stem in self.common else word

    def forms(self, word: str) -> set[Form]:
        """What `word` can be."""
        tables = self._tables(word)
        return {form for table in tables for form, variants in table.items() if word in variants}

    def inflect(self, word: str, form: Form) -> str | None:
        """`word` in another form, if it has that form and is not in it."""
        for table in self._tables(word):
            if form in table and word not in table[form]:
                return table[form][0]
        return None

    def _tables(self, word: str) -> Iterator[dict[Form, list[str]]]:
        for paradigm in filter(None, self.paradigms.get(word, "").split(";")):
            cells = [cell.split("/") for cell in paradigm.split(",")]
            yield dict(zip(NOUN_FORMS if len(cells) == 2 else VERB_FORMS, cells, strict=True))


def index_paradigms(paradigms: Iterable[str]) -> dict[str, str]:
    """For `Lexicon.paradigms`. Where a word is in several, the earlier is preferred."""
    index: dict[str, str] = {}
    for paradigm in paradigms:
        for word in set(paradigm.replace("/", ",").split(",")):
            index[word] = f"{index[word]};{paradigm}" if word in index else paradigm
    return index
