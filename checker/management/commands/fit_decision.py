from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from checker import workbench
from checker.management.base import SiteCommand


class Command(SiteCommand):
    help = "Fit the decision model to labelled documents and the built-in examples. DUIZHAO_DECISION puts it to use."

    def add_arguments(self, parser: CommandParser) -> None:
        many: dict[str, Any] = {"type": Path, "action": "append", "default": []}
        parser.add_argument("output", type=Path, help="The file to write, such as decision.npz.")
        parser.add_argument(
            "--corpus", metavar="TRUTH", help="A truth file beside the folders submissions and corpus.", **many
        )
        parser.add_argument(
            "--pairs", nargs=2, metavar=("TRUTH", "PAIRS"), help="A truth file, and lines of A<tab>B.", **many
        )
        parser.add_argument(
            "--prose", metavar="FOLDER", help="Count how rare words are in these texts, of both languages.", **many
        )

    def handle(self, *, output: Path, corpus: list[Path], pairs: list[list[Path]], prose: list[Path], **_: Any) -> None:
        from checker.engine.fitting import labelled
        from checker.engine.fitting.fit import fit
        from checker.engine.fitting.trying import found_and_marked
        from checker.engine.prose import Vocabulary
        from checker.engine.terms import count_rarities

        if not corpus and not pairs:
            raise CommandError("Give labelled documents with --corpus or --pairs. The built-in examples are too few.")
        self.require_database()
        detector = workbench.current().detector
        vocabulary = detector.vocabulary
        with TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
            try:
                if prose:
                    texts = (labelled.read_text(path) for folder in prose for path in labelled.texts_in(folder))
                    vocabulary = Vocabulary(count_rarities(texts), vocabulary.lexicon)
                sets = {
                    truth: list(labelled.from_corpus(truth, Path(scratch, str(number)), settings.MODEL_CACHE))
                    for number, truth in enumerate(corpus)
                } | {truth: list(labelled.from_pairs(truth, listed, vocabulary.lexicon)) for truth, listed in pairs}
            except labelled.BadLabels as error:
                raise CommandError(str(error)) from error
            examples = [*(each for own in sets.values() for each in own), *labelled.built_in(vocabulary.lexicon)]
            examples += labelled.among_neighbours(
                (each for truth in corpus for each in sets[truth]), vocabulary.lexicon
            )
            fitted = fit(examples, vocabulary, detector.meaning, self.stderr.write)
            fitted.model.save(output)
            for truth, own in sets.items():
                now = found_and_marked(own, lambda _: detector)
                new = found_and_marked(own, lambda each: detector.using(fitted.unseen[each.group]))
                self.stdout.write(f"{truth}: reused text found, other text marked")
                for name, (found, marked) in (("model in use", now), ("new model, cross-validated", new)):
                    self.stdout.write(f"  {name}: {found:.1%}, {marked:.1%}")
