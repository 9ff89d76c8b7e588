import time
from concurrent.futures import ThreadPoolExecutor

from kanwu.checker.sharing import SharedCorrector, SharingChecker


def sentences(count, ending="。"):
    return [f"这里写着{chr(0x4E00 + n)}字{ending}" for n in range(count)]


def test_only_the_changed_sentence_is_read_again(model):
    text = "".join(sentences(300)) + "他很建康。"
    (before,) = SharingChecker().check(text)
    model.batches.clear()
    (after,) = SharingChecker(allow=["别的"]).check("在" + text)
    assert model.read == ["在这里写着一字。"]
    assert after.start == before.start + 1


def test_levels_and_writers_are_kept_apart(model):
    options = [{}, {"level": "thorough"}, {"writer": "learner"}, {}]
    assert [len(SharingChecker(**each).check("我在公圆。")) for each in options] == [0, 1, 1, 0]


def test_the_least_recently_used_is_forgotten(model):
    shared = SharedCorrector(model, threads=1, size=2)
    for reading in "甲乙甲丙甲乙":
        shared.propose([reading], "balanced", "native")
    assert model.read == list("甲乙丙乙")


def test_waiting_calls_share_a_batch_and_get_their_own_answers(model):
    shared = SharedCorrector(model, threads=1)
    calls = [(["好" * n + "高心"], "balanced") for n in range(5)] + [(["高心"], "cautious")]
    with ThreadPoolExecutor(10) as pool:
        pool.submit(shared.propose, ["请稍等"], "balanced", "native")
        model.await_waiting()
        answers = [pool.submit(shared.propose, *call, "native") for call in calls]
        while len(shared._short._waiting) < len(calls):
            time.sleep(0.01)
        model.go_on.set()
    starts = [[change.start for change in answer.result()[0]] for answer in answers]
    assert starts == [[1], [2], [3], [4], [5], []]
    assert sorted(map(len, model.batches)) == [1, 1, 5]


def test_a_small_request_passes_a_huge_one(start, model):
    client = start(threads=2)
    huge = "".join(sentences(1000, "，请稍等。"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.post, "/api/check", json={"text": huge})
        model.await_waiting(2)
        small = client.post("/api/check", json={"text": "他很建康。"})
        passed = not waiting.done()
        model.go_on.set()
    assert passed
    assert len(small.json()["edits"]) == 1
    assert waiting.result().status_code == 200
