"""What is known of each note (its words, subjects and embedding), and how much each of those counts."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Matrix, Rows, centred, idf, is_every_row, mean_row, normalised
from note_archiver.sorting.vectors.latent import LatentSpace
from note_archiver.sorting.vectors.similarity import Vectors


@dataclass(frozen=True)
class Features:
    """A row for each note."""

    terms: sparse.csr_matrix  # each term's weight in each note
    subjects: Matrix  # how strongly its words hint at each subject
    embeddings: Matrix  # no columns without an encoder
    scripts: Matrix
    subject_embeddings: Matrix | None = None  # a row for each subject's name
    encoder_weight: float = 1.0

    def __len__(self) -> int:
        return len(self.subjects)

    @cached_property
    def affinities(self) -> Matrix:
        """How near each embedding is to each subject. Two notes with little in common can both be near Cooking."""
        if self.subject_embeddings is None:
            return self.embeddings
        return np.asarray(np.maximum(self.embeddings @ self.subject_embeddings.T, 0) ** 2)

    def take(self, rows: Rows) -> "Features":
        if is_every_row(rows, len(self)):
            return self
        return replace(
            self,
            terms=self.terms[rows],
            subjects=self.subjects[rows],
            embeddings=self.embeddings[rows],
            scripts=self.scripts[rows],
        )

    def followed_by(self, other: "Features") -> "Features":
        return replace(
            self,
            terms=sparse.vstack([self.terms, other.terms], format="csr"),
            subjects=np.vstack([self.subjects, other.subjects]),
            embeddings=np.vstack([self.embeddings, other.embeddings]),
            scripts=np.concatenate([self.scripts, other.scripts]),
        )


class Weighting:
    """Learns what is common in a set of notes, so that what sets two of them apart from the rest counts most."""

    def __init__(self, features: Features, *, for_filing: bool = False) -> None:
        self._for_filing = for_filing
        self._note_count = 0
        self._notes_with_term: Matrix = np.zeros(features.terms.shape[1], np.intp)
        self._count_terms(features)

        usual_length = np.median(np.diff(features.terms.indptr))
        self.word_weight = float(np.clip(usual_length / tuning.FULL_NOTE_TERMS, tuning.MIN_WORD_WEIGHT, 1))
        self._mean_embedding = mean_row(features.embeddings)
        self._mean_affinity = mean_row(features.affinities)

    def counting(self, later: Features) -> "Weighting":
        """For notes that came later: their terms are as rare as if they had been there from the start."""
        other = copy.copy(self)
        other._count_terms(later)
        return other

    def _count_terms(self, features: Features) -> None:
        self._note_count += len(features)
        counts = np.bincount(features.terms.indices, minlength=features.terms.shape[1])
        self._notes_with_term = self._notes_with_term + counts
        self._idf = idf(self._notes_with_term, self._note_count).astype(np.float32)
        if self._for_filing:
            self._idf[self._notes_with_term <= 1] *= tuning.LONE_TERM_WEIGHT

    def tf_idf(self, features: Features) -> sparse.csr_matrix:
        """Rare terms count more, and each row has a length of 1."""
        words = features.terms.copy()
        words.data *= self._idf[words.indices]
        rows = np.repeat(np.arange(len(features)), np.diff(words.indptr))
        lengths = np.sqrt(np.bincount(rows, words.data**2))
        words.data /= lengths[rows].astype(np.float32)
        return words

    def embeddings(self, features: Features) -> Matrix:
        return centred(features.embeddings, self._mean_embedding)

    def affinities(self, features: Features) -> Matrix:
        return centred(features.affinities, self._mean_affinity)

    def vectors(self, features: Features, latent: LatentSpace | None = None) -> Vectors:
        """All views of each note side by side, in one vector."""
        words = self.tf_idf(features)
        views = [
            features.subjects * math.sqrt(tuning.SUBJECT_SHARE),
            self.embeddings(features) * math.sqrt(tuning.EMBEDDING_SHARE),
            self.affinities(features) * math.sqrt(tuning.AFFINITY_SHARE),
        ]
        if latent:
            views.append(normalised(latent.project(words)) * math.sqrt(tuning.LATENT_SHARE * self.word_weight**2))
        dense = np.hstack(views, dtype=np.float32)
        lengths = np.sqrt(self.word_weight**2 + np.einsum("ij,ij->i", dense, dense))
        dense /= lengths[:, None]  # in place, as this is the largest array of all
        return Vectors(sparse.diags(self.word_weight / lengths) @ words, dense)
