"""Word F1 of the local trigger, and of the title, against the terms that Claude's readings converge on."""

import json
from statistics import fmean

import corpus

from total_recall_hook.documents.vocabulary import FILLER
from total_recall_hook.documents.words import MAX_PHRASE_WORDS, terms, words
from total_recall_hook.readers.local.calibration import shipped
from total_recall_hook.readers.local.reading import read
from total_recall_hook.resonance.convergence import convergent_terms
from total_recall_hook.resonance.scoring import score


def f1(phrase: str, reference: str, ignored: frozenset[str]) -> float:
    ours, theirs = (set(terms(text)) - ignored for text in (phrase, reference))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def main() -> None:
    parser = corpus.arguments(__doc__)
    parser.add_argument("--show", action="store_true", help="print each file's phrases")
    args = parser.parse_args()
    recordings = map(json.loads, (args.corpus / "recordings.jsonl").read_text(encoding="utf-8").splitlines())
    references = {
        r["id"]: " ".join(convergent_terms([s["phrase"] for s in r["samples"]])) for r in recordings
    }
    surveyor, rows = corpus.Surveyor(), []
    for file in corpus.load(args.corpus):
        if file.label == "focused" and file.id in references:
            title = next((line for line in file.text.split("\n") if line.startswith("#")), "")
            untitled = corpus.File(file.id, file.repository, file.label, file.text.replace(title, "", 1))
            documents = (file.document, untitled.document)
            triggers = [
                score(document, read(surveyor(document), shipped()), "").phrase for document in documents
            ]
            rows.append((references[file.id], " ".join(words(title)[:MAX_PHRASE_WORDS]), *triggers))
            if args.show:
                print(" | ".join(rows[-1]))
    print(f"{len(rows)} files{'all terms':>28}  filler aside")
    for column, name in enumerate(("title", "trigger", "trigger, title removed"), 1):
        scores = (
            fmean(f1(row[column], row[0], ignored) for row in rows) for ignored in (frozenset(), FILLER)
        )
        print(f"{name:24}", *(f"{value:12.3f}" for value in scores))


if __name__ == "__main__":
    main()
