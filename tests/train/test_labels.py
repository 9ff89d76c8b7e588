from random import Random

from hypothesis import given
from hypothesis import strategies as st

from kanwu.text.tokens import MASK, SPECIALS, Vocabulary
from kanwu.train.data.examples import Example
from kanwu.train.data.labels import IGNORE, Batches
from kanwu.train.noise.errors import Faulty, Fix, align
from kanwu.train.noise.masking import MASK_MARK
from kanwu.train.tagger import DELETE, KEEP, REPLACE

VOCABULARY = Vocabulary([*SPECIALS, *"天地人和"])
TEXTS = st.text("天地人和", max_size=10)


@given(TEXTS, TEXTS, st.floats(0, 1))
def test_labels_lead_to_the_target_but_for_the_rest_of_a_long_insertion(source, target, masking):
    faulty = align(source, target)
    labelled = Batches(None, VOCABULARY, masking).label([Example(faulty, False)], Random(0))
    read = [
        VOCABULARY.tokens[token]
        for pair in zip(labelled.chars, labelled.appended, strict=True)
        for token in pair
        if token != IGNORE
    ]
    firsts = [f._replace(right=f.right[:1]) if f.start == f.end else f for f in faulty.fixes]
    assert "".join(read) == Faulty(source, firsts).fixed
    assert (labelled.operations == DELETE).sum() == sum(
        f.end - f.start for f in firsts if not f.right
    )


def test_pretraining_predicts_only_the_picked_characters():
    fixes = [Fix(0, 1, "天", "mask"), Fix(1, 2, "地", "confused"), Fix(3, 4, "和", "keep")]
    example = Example(Faulty(MASK_MARK + "人人和", fixes), False, picked_only=True)
    labelled = Batches(None, VOCABULARY, 1.0).label([example], Random(0))
    assert labelled.ids[0, 1:-1].tolist() == [MASK, 9, 9, 10]
    assert labelled.chars[1:-1].tolist() == [7, 8, IGNORE, 10]
    assert labelled.operations[1:-1].tolist() == [IGNORE, REPLACE, KEEP, KEEP]
