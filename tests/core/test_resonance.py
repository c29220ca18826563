from hypothesis import given
from hypothesis import strategies as st

from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.convergence import convergent_terms, trigger
from total_recall_hook.readers.protocol import Readings, Sample
from total_recall_hook.resonance import score
from total_recall_hook.text.subjects import Subject

TEN_LINES = Document("a.md", Kind.RULE, "line\n" * 10)
WORDS = ["the", "of", "Test", "tests", "utc", "log", "git", "api", "css", "sql", "docs"]
PHRASES = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), min_size=3, max_size=10
)


def result(samples):
    return score(TEN_LINES, Readings(tuple(samples)), "test")


def test_a_term_needs_three_of_five_or_six_of_ten():
    phrases = [
        "Store the UTC timestamps",
        "utc timestamp",
        "timestamps of events",
        "store in utc",
        "the clock",
    ]
    assert convergent_terms(phrases) == ["timestamps", "utc"]
    assert trigger(phrases) == "utc timestamps"
    assert convergent_terms(["a1 b1"] * 5 + ["a1"] + ["c1"] * 4) == ["a1"]


def test_bare_phrases_are_scored_by_agreement_alone():
    scattered = result(map(Sample, ["git", "css", "sql", "api", "log"]))
    assert (scattered.focus, scattered.confidence, scattered.convergence) == (None, 0.2, ())
    assert scattered.phrase
    assert (
        result([Sample("utc timestamps")] * 5).confidence == result([Sample("mermaid")] * 5).confidence == 1
    )


def test_agreeing_on_two_subjects_is_not_focus():
    def sample(cut):
        return Sample("git and css", (Subject("git", ((1, cut),)), Subject("css", ((cut + 1, 10),))))

    scored = result(map(sample, [1, 3, 3, 5, 5]))
    assert (scored.agreement, scored.focus, scored.confidence) == (1, 0.7, 0.7)
    assert [subject.phrase for subject in scored.subjects] == ["css", "git"]


def test_one_subject_in_each_reading_cannot_make_up_for_disagreement():
    samples = (Sample(word, (Subject(word, ((1, 1),)),)) for word in ["git", "css", "sql", "api", "log"])
    found = result(samples)
    assert (found.focus, found.confidence) == (1, 0.5)


def test_a_reader_that_scores_focus_itself_is_not_marked_down_for_disagreement():
    found = result(Sample(word, focus=0.9) for word in ["git", "css", "sql", "api", "log"])
    assert (found.agreement, found.confidence) == (0.2, 0.9)


@given(PHRASES, st.randoms())
def test_the_result_is_in_range_whatever_the_order_of_the_samples(phrases, random):
    first, second = (result(map(Sample, order)) for order in (phrases, random.sample(phrases, len(phrases))))
    assert (first.phrase, first.confidence) == (second.phrase, second.confidence)
    assert 1 <= len(first.phrase.split()) <= 6
    assert 0 <= first.confidence <= 1
