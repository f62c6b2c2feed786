"""Chooses label groups: which decoder learns which entity, and how many a corpus needs."""

from collections import Counter
from collections.abc import Iterable, Sequence

from more_itertools import map_reduce

from ner_reasoning.corpus.alignment import keep_first, keep_longest
from ner_reasoning.text.document import AnySpan, Document, Span

Groups = Sequence[Sequence[str]]

TOLERATED_LOSS = 0.02  # This is a share of a label's entities.
# Each further decoder costs time, so it must gain this share of all the entities. Those for the
# depths between the outermost and the innermost find little, and so must have more to learn.
_MIN_GAINS = (0.005, 0.05, 0.05)


def share_out(
    spans: Iterable[AnySpan], groups: Groups
) -> tuple[list[list[AnySpan]], list[AnySpan]]:
    """Gives each group's spans, and those that no group can hold.

    The first group to name a label takes its outermost spans, the second its innermost, and any
    later one the longest that are left. A span that overlaps no other goes to both of the first
    two. Otherwise the second would have few examples, and would have to tell from afar whether
    something encloses them.
    """
    known = {span for span in spans if any(span.label in group for group in groups)}
    left, shares, named = set(known), [], Counter[str]()
    for group in groups:
        if max(named[label] for label in group) == 1:
            own = [span for span in known if span.label in group]
            own.sort(key=lambda span: (span not in left, span.end - span.start, span))
            shares.append(keep_first(own)[0])
        else:
            shares.append(keep_longest(span for span in left if span.label in group)[0])
        left.difference_update(shares[-1])
        named.update(group)
    return shares, sorted(left)


def overlap_losses(documents: Sequence[Document], groups: Groups) -> Counter[str]:
    """Counts the entities of each label that no group can hold."""
    return Counter(
        span.label for document in documents for span in share_out(document.spans(), groups)[1]
    )


def choose_label_groups(documents: Sequence[Document]) -> list[list[str]]:
    """Makes a few groups in which hardly any entity gives way to a longer one."""
    separate = _separate_labels(documents)
    if with_inner_groups(documents, separate) == separate:
        return separate
    # The decoder for the entities inside their own label takes those inside any other as well.
    return with_inner_groups(documents, [sorted(_label_sizes(documents))])


def extend_label_groups(documents: Sequence[Document], groups: Groups) -> list[list[str]]:
    """Puts each new label into the first group in which it hides, and loses, hardly any entity."""
    sizes = _label_sizes(documents)
    extended = [list(group) for group in groups]
    for label in sorted(set(sizes).difference(*groups)):
        for group in extended:
            apart = overlap_losses(documents, [group, [label]]).total()
            together = overlap_losses(documents, [[*group, label]]).total()
            if together - apart <= TOLERATED_LOSS * sizes[label]:
                group.append(label)
                break
        else:
            extended.append([label])
    return with_inner_groups(documents, extended)


def with_inner_groups(documents: Sequence[Document], groups: Groups) -> list[list[str]]:
    """Adds groups for the entities that stand inside one of their own group."""
    sizes = _label_sizes(documents)
    extended = [list(group) for group in groups]
    for min_gain in _MIN_GAINS:
        lost = overlap_losses(documents, extended)
        labels = sorted(label for label in lost if lost[label] > TOLERATED_LOSS * sizes[label])
        if sum(lost[label] for label in labels) <= min_gain * sizes.total():
            break
        extended.append(labels)
    return extended


def _separate_labels(documents: Sequence[Document]) -> list[list[str]]:
    """Makes groups in which no label loses more than the tolerated share to another label."""
    sizes = _label_sizes(documents)
    lost = Counter(
        (span.label, label) for document in documents for span, label in _hidden(document)
    )
    clashes = {
        frozenset(pair) for pair, count in lost.items() if count > TOLERATED_LOSS * sizes[pair[0]]
    }
    groups: list[list[str]] = []
    for label in sorted(sizes, key=lambda label: (-sizes[label], label)):
        free = (g for g in groups if all(frozenset((label, other)) not in clashes for other in g))
        if (group := next(free, None)) is None:
            groups.append([label])
        else:
            group.append(label)
    return groups


def _hidden(document: Document) -> set[tuple[Span, str]]:
    """Gives each entity that one of another label would hide, with that label."""
    by_label = map_reduce(document.spans(), lambda span: span.label).values()
    hidden = set()
    open_spans: list[Span] = []
    for span in sorted(span for spans in by_label for span in keep_longest(spans)[0]):
        open_spans = [other for other in open_spans if other.end > span.start]
        for other in open_spans:
            (winner,), (loser,) = keep_longest([span, other])
            hidden.add((loser, winner.label))
        open_spans.append(span)
    return hidden


def _label_sizes(documents: Sequence[Document]) -> Counter[str]:
    return Counter(entity.label for document in documents for entity in document.entities)
