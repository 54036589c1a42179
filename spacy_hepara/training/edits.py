"""Edits of a parsed sentence whose effect on its meaning is known."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations, permutations

from ..hebrew.lists import read_list
from ..hebrew.normal import is_hebrew
from ..parse import Parse

_CONTENT = ("NOUN", "VERB", "ADJ")
# With these, who does what to whom makes no difference.
_MUTUAL_MARKERS = ("עם", "בין", "לבין", "מול", "לצד")


class Vocabulary:
    """Words to edit with: the lists, inflected as the parsed text inflects them."""

    def __init__(self, parses: Iterable[Parse]) -> None:
        forms: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for parse in parses:
            for norm, *analysis in zip(parse.words.norms, parse.lemmas, parse.pos, parse.morphs, strict=True):
                if is_hebrew(norm) and len(norm) > 1:
                    forms[analysis[0], analysis[1], _inflection(analysis[2])][norm] += 1
        self.forms = {key: counts.most_common(1)[0][0] for key, counts in forms.items()}
        self.alike: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for (_, pos, inflection), counts in forms.items():
            if counts.total() >= 3:
                self.alike[pos, inflection].append(counts.most_common(1)[0][0])
        self.related: dict[str, defaultdict[str, list[str]]] = {}
        for name in ("synonyms", "antonyms", "opposites", "alternatives", "siblings", "acronyms"):
            self.related[name] = defaultdict(list)
            for group in read_list(name):
                for word, other in [(group[0], group[1])] if name == "acronyms" else permutations(group, 2):
                    self.related[name][word].append(other)
        self.number_words = {value: words[:2] for value, *words in read_list("numbers") if value.isdigit()}
        self.number_values = {word: value for value, *words in read_list("numbers") for word in words}


def _inflection(morph: str) -> str:
    return "|".join(feature for feature in morph.split("|") if not feature.startswith("HebBinyan"))


class Sentence:
    """Each edit says whether it found a place to apply. Those that move words must come last."""

    def __init__(self, parse: Parse, vocabulary: Vocabulary, chance: random.Random) -> None:
        self.parse, self.vocabulary, self.chance = parse, vocabulary, chance
        words = parse.words
        self.forms = list(words.norms)
        self.spaced = [end != start for end, start in zip(words.ends, [*words.starts[1:], -1], strict=True)]
        self.order = list(range(len(words)))
        if self.forms[-1] == ".":
            self.order.pop()
            self.spaced[-2] = True
        self.root = next(word for word, head in enumerate(parse.heads) if head == word)
        # What is before a colon often only names the story, so changing it may change no fact.
        colon = self.forms.index(":") if ":" in self.forms else -1
        self.free = set(self.order[colon + 1 :])

    def text(self) -> str:
        return " ".join("".join(self.forms[word] + " " * self.spaced[word] for word in self.order).split())

    def _set(self, options: list[tuple[int, str]]) -> bool:
        options = [(word, form) for word, form in options if word in self.free and form != self.forms[word]]
        if options:
            word, self.forms[word] = self.chance.choice(options)
            self.free.discard(word)
        return bool(options)

    def _stems(self, *pos: str) -> list[int]:
        """Words with no suffix, which another form can replace."""
        tags = self.parse.pos
        return [w for w in self.order if tags[w] in pos and (self.spaced[w] or not is_hebrew(self.forms[w + 1]))]

    def _starts_word(self, word: int) -> bool:
        return word == 0 or self.spaced[word - 1]

    def _dependents(self, head: int, *deps: str) -> list[int]:
        return [w for w in self.order if self.parse.heads[w] == head != w and self.parse.deps[w].split(":")[0] in deps]

    def _phrase(self, head: int) -> list[int]:
        """A word with all under it, or nothing if that holds punctuation or ends inside a word."""
        words = [head]
        for word in words:
            words += [other for other in self.order if self.parse.heads[other] == word != other]
        words.sort()
        plain = all(self.parse.pos[word] != "PUNCT" or self.forms[word] == "-" for word in words)
        return words if plain and self.spaced[words[-1]] else []

    def _bare_phrase(self, head: int) -> list[int]:
        phrase = self._phrase(head)
        while phrase and phrase[0] != head and self.parse.deps[phrase[0]] in ("case", "cc", "fixed", "punct"):
            phrase.pop(0)
        return phrase

    def _swap(self, first: list[int], second: list[int]) -> bool:
        if not first or not second or first[-1] >= second[0]:
            return False
        order = self.order
        between = order[first[-1] + 1 : second[0]]
        self.order = order[: first[0]] + second + between + first + order[second[-1] + 1 :]
        # The article is not written after these prefixes.
        for before, word in zip(self.order, self.order[1:], strict=False):
            if self.forms[before] in ("ב", "ל", "כ") and self.forms[word] == "ה" and word in (first[0], second[0]):
                self.forms[word] = ""
        return True

    def replace_related(self, name: str) -> bool:
        parse, vocabulary = self.parse, self.vocabulary
        options = []
        for word in self._stems(*_CONTENT, "ADV", "PROPN", "ADP"):
            for other in vocabulary.related[name].get(parse.lemmas[word], ()):
                unchanging = parse.pos[word] not in _CONTENT or name == "acronyms"
                form = (
                    other
                    if unchanging
                    else vocabulary.forms.get((other, parse.pos[word], _inflection(parse.morphs[word])))
                )
                if form and len(self.forms[word]) > 1:
                    options.append((word, form))
        return self._set(options)

    def replace_at_random(self, pos: str) -> bool:
        words = [word for word in self._stems(pos) if self.parse.deps[word] not in ("fixed", "appos", "flat")]
        pools = [(word, self.vocabulary.alike[pos, _inflection(self.parse.morphs[word])]) for word in words]
        return self._set([(word, self.chance.choice(pool)) for word, pool in pools if pool])

    def respell_number(self) -> bool:
        words, values = self.vocabulary.number_words, self.vocabulary.number_values
        options = []
        for word in self._stems("NUM"):
            alone = "NUM" not in self.parse.pos[max(word - 2, 0) : word] + self.parse.pos[word + 1 : word + 3]
            form = self.forms[word]
            if alone and self._starts_word(word) and (form in words or values.get(form, "").isdigit()):
                options.append((word, self.chance.choice(words[form]) if form in words else values[form]))
        return self._set(options)

    def change_number(self) -> bool:
        options = []
        for word in self._stems("NUM"):
            form = self.forms[word]
            if form.isdecimal():
                step = self.chance.choice([1, 2, 3, 5]) * 10 ** (len(form) - len(form.rstrip("0") or "0"))
                options.append((word, str(int(form) + step)))
            elif value := self.vocabulary.number_values.get(form):
                others = [words[-1] for other, words in self.vocabulary.number_words.items() if other != value]
                options.append((word, self.chance.choice(others)))
        return self._set(options)

    def negate(self) -> bool:
        if "לא" in self.forms:
            return self._set([(word, "") for word in self.order if self.forms[word] == "לא"])
        verbs = [word for word in self._stems("VERB") if "Tense=" in self.parse.morphs[word]]
        return self._set([(word, f"לא {self.forms[word]}") for word in verbs])

    def add_modality(self) -> bool:
        verbs = [word for word in self._stems("VERB") if word == self.root and "Tense=" in self.parse.morphs[word]]
        return self._set(
            [(word, f"{self.chance.choice(['אולי', 'כמעט', 'ייתכן כי'])} {self.forms[word]}") for word in verbs]
        )

    def add_tag(self) -> bool:
        if ":" in self.forms:
            return False
        self.forms.append(self.chance.choice(read_list("tags"))[0])
        self.spaced.append(True)
        self.order.insert(0, len(self.forms) - 1)
        return True

    def swap_roles(self) -> bool:
        """Two participants of one verb change places, and their prepositions stay."""
        options = []
        for verb in self._stems("VERB"):
            parts = [w for w in self._dependents(verb, "nsubj", "obj", "obl") if self.parse.pos[w] in ("PROPN", "NOUN")]
            markers = {w: [self.forms[case] for case in self._dependents(w, "case")] for w in parts}
            parts = [w for w in parts if w in self.free and not set(markers[w]) & {*_MUTUAL_MARKERS, "ב"}]
            for x, y in combinations(parts, 2):
                has_subject = any(self.parse.deps[word].startswith("nsubj") for word in (x, y))
                if markers[x] != markers[y] and (has_subject or self.parse.pos[x] == self.parse.pos[y] == "PROPN"):
                    options.append((x, y))
        if not options:
            return False
        return self._swap(*map(self._bare_phrase, self.chance.choice(options)))

    def swap_conjuncts(self) -> bool:
        for word in self._stems("NOUN", "PROPN"):
            head = self.parse.heads[word]
            if self.parse.deps[word] == "conj" and head in self._stems("NOUN", "PROPN"):
                second = self._bare_phrase(word)
                first = [other for other in self._bare_phrase(head) if other < self._phrase(word)[0]] if second else []
                return self._swap(first, second)
        return False

    def reorder(self) -> bool:
        """Bring a complement to the front, and perhaps the subject behind the verb, or swap two complements."""
        if self.parse.pos[self.root] != "VERB" or ":" in self.forms or not self._starts_word(self.root):
            return False
        phrases = [
            self._phrase(word) for word in self._dependents(self.root, "obl", "obj", "advcl") if word > self.root
        ]
        phrases = [phrase for phrase in phrases if phrase and self._starts_word(phrase[0])]
        if len(phrases) > 1 and self.chance.random() < 0.4:
            return self._swap(*phrases[-2:])
        marked = [phrase for phrase in phrases if self.parse.pos[phrase[0]] in ("ADP", "SCONJ")]
        if not marked:
            return False
        fronted = self.chance.choice(marked)
        subjects = [self._phrase(word) for word in self._dependents(self.root, "nsubj")]
        subject = subjects[0] if subjects and self.spaced[self.root] else []
        if subject and subject[-1] + 1 == self.root and self._starts_word(subject[0]) and self.chance.random() < 0.6:
            self._swap(subject, [self.root])
        self.order = fronted + [word for word in self.order if word not in fronted]
        return True

    def drop_detail(self) -> bool:
        heads = [word for word in self.free if self.parse.deps[word] in ("obl", "advcl", "acl:relcl", "conj")]
        phrases = [phrase for phrase in map(self._phrase, sorted(heads)) if phrase and self._starts_word(phrase[0])]
        phrases = [p for p in phrases if sum(self.parse.pos[word] in (*_CONTENT, "PROPN", "NUM") for word in p) >= 2]
        phrases = [phrase for phrase in phrases if len(self.order) - len(phrase) >= 4]
        if phrases:
            dropped = self.chance.choice(phrases)
            self.order = [word for word in self.order if word not in dropped]
        return bool(phrases)
