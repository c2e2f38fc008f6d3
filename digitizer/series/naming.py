"""Gives each series and reference line its name, from a legend or from a label in the plot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from digitizer.colors import distance
from digitizer.findings import Contents, Guide, Key, Plot, Scene, Trace, Word
from digitizer.geometry import Box
from digitizer.legend.phrases import Phrase
from digitizer.model import PanelWarning
from digitizer.series import keying
from digitizer.series.labels import labels_of, name_of_guide, names_of_traces, split_by_labels

SURE_TEXT = 0.5  # the reader's confidence below which a name is as likely misread as not
_HINT = "--color NAME=COLOR ties a name to a colour"


def name_traces(
    contents: Contents, plot: Plot, keys: Sequence[Key], free_words: Sequence[Word], scene: Scene
) -> Contents:
    """The contents with their names, in the legend's order, and warnings where these are unsure."""
    traces = [trace for trace in contents.traces if trace.marks]
    labels = labels_of(plot, free_words, scene)
    warnings = list(contents.warnings)
    if all(key.entry.shared for key in keys) and (split := split_by_labels(traces, labels)):
        traces, keys = [replace(trace, keys=()) for trace in split], []
    forms = keying.form_keys(keys, traces)
    if forms:
        traces = [keying.with_factors(trace, keys, forms) for trace in traces]
    else:
        traces = keying.with_keys(traces, keys)
    unused = [key for key in keys if not any(key in trace.keys for trace in traces)]
    traces = _with_labels(traces, forms, labels, plot, scene, warnings)
    traces = sorted(map(_with_key_names, traces), key=lambda trace: _rank(trace, keys))
    spare = [label for label in labels if not any(label.text in (t.name or "") for t in traces)]
    guides = _named_guides(contents.guides, unused, spare)
    missing = [key for key in unused if all(guide.name != key.entry.name for guide in guides)]
    warnings += _doubts(traces, missing, bool(keys), plot)
    return Contents(tuple(traces), tuple(guides), tuple(warnings))


def _with_labels(
    traces: list[Trace],
    forms: Sequence[Key],
    labels: Sequence[Phrase],
    plot: Plot,
    scene: Scene,
    warnings: list[PanelWarning],
) -> list[Trace]:
    """Names from the labels for the traces whose colour no legend explains."""
    places = [
        place
        for place, trace in enumerate(traces)
        if not trace.name and all(key in forms for key in trace.keys)
    ]
    named = list(traces)
    for row, naming in names_of_traces([traces[p] for p in places], labels, plot, scene).items():
        color = traces[places[row]].style.color
        # Where a legend explains the dashes, one label speaks for all lines of its colour.
        fellows = [p for p in places if distance(traces[p].style.color, color) < keying.ONE_COLOR]
        for place in fellows if forms else [places[row]]:
            named[place] = replace(traces[place], name=naming.label.text)
        if naming.is_doubtful and not forms:
            message = f"the label {naming.label.text!r} may belong to another series; {_HINT}"
            warnings.append(PanelWarning("doubtful-name", message, naming.label.box))
    return named


def _with_key_names(trace: Trace) -> Trace:
    parts = [trace.name, *(key.entry.name for key in trace.keys)]
    return replace(trace, name=", ".join(dict.fromkeys(filter(None, parts))) or None)


def _rank(trace: Trace, keys: Sequence[Key]) -> list[int]:
    return [keys.index(key) for key in trace.keys if key in keys] or [len(keys) + (not trace.name)]


def _named_guides(
    guides: Sequence[Guide], keys: Sequence[Key], labels: list[Phrase]
) -> list[Guide]:
    lines = [key for key in keys if key.style.line]
    keyed = keying.matched([guide.style for guide in guides], lines)
    named = []
    for place, guide in enumerate(guides):
        name = guide.name or (keyed[place].entry.name if place in keyed else None)
        if not name and (label := name_of_guide(guide, labels)):
            labels.remove(label)
            name = label.text
        named.append(replace(guide, name=name))
    return named


def _doubts(
    traces: Sequence[Trace], missing: Sequence[Key], has_legend: bool, plot: Plot
) -> Iterator[PanelWarning]:
    for entry in (key.entry for key in missing if not key.entry.shared):
        if entry.words:
            message = f"no series was found for the legend entry {entry.name!r}; {_HINT}"
            yield PanelWarning("missing-series", message, entry.swatch)
        else:
            message = f"nothing is drawn in the colour that --color gives for {entry.name!r}"
            yield PanelWarning("missing-series", message, plot.box)
    unnamed = sum(not trace.name for trace in traces)
    if unnamed and (len(traces) > 1 or has_legend):
        message = f"no legend entry or label names {unnamed} of the {len(traces)} series; {_HINT}"
        yield PanelWarning("unnamed-series", message, plot.box)
    names = [trace.name for trace in traces if trace.name]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        message = f"{names.count(repeated)} series have the name {repeated!r}; {_HINT}"
        yield PanelWarning("repeated-name", message, plot.box)
    if pair := keying.confusable(traces):
        message = f"{pair[0].name!r} and {pair[1].name!r} look alike and may be swapped"
        swatches = Box.around(trace.keys[0].entry.swatch for trace in pair)
        yield PanelWarning("doubtful-name", message, swatches)
    yield from _unread_names(traces)


def _unread_names(traces: Sequence[Trace]) -> Iterator[PanelWarning]:
    for key in (key for trace in traces for key in trace.keys):
        for word in key.entry.words:
            if word.foreign:
                message = "a legend entry is in another script; give --ocr tesseract and --lang"
                yield PanelWarning("unread-name", message, word.box)
            elif word.confidence < SURE_TEXT:
                message = f"the legend entry {key.entry.name!r} may be misread"
                yield PanelWarning("unread-name", message, word.box)
