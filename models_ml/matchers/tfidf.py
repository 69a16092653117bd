"""The cosine of TF-IDF vectors over character 1- and 2-grams."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from models_ml.matchers.base import Scores, Search, best
from models_ml.text import clean


class TfIdf:
    def __init__(self, features: int = 50_000) -> None:
        self.features = features

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        vectors = self._vectorizer().fit_transform([*firsts, *seconds])
        return np.asarray(vectors[: len(firsts)].multiply(vectors[len(firsts) :]).sum(axis=1)).ravel()

    def index(self, pool: Sequence[str]) -> Search:
        vectorizer = self._vectorizer()
        postings = vectorizer.fit_transform(pool).T.tocsr()
        return lambda query, k: best((vectorizer.transform([query]) @ postings).toarray()[0], k)

    def _vectorizer(self) -> TfidfVectorizer:
        return TfidfVectorizer(analyzer="char", ngram_range=(1, 2), max_features=self.features, preprocessor=clean)
