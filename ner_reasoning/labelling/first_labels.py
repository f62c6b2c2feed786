"""Makes first labels for raw text, from name lists, models and a language model."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.writing import training_row
from ner_reasoning.files.saving import check_output, refuse_other_format
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.progress import with_progress
from ner_reasoning.inference.tagging.resumable import ResumableOutput, fingerprint, without_output
from ner_reasoning.inference.tagging.streaming import InputText, Result, tally
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.labelling.llm.client import Client
from ner_reasoning.labelling.llm.labeller import Answers, Labeller
from ner_reasoning.labelling.llm.prompt import Descriptions, Prompt, read_descriptions
from ner_reasoning.labelling.sources import Source, list_source, merged, model_source, public_name
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr, Paths
from ner_reasoning.text.splitting import Splitter

Labels = Union[Sequence[str], Mapping[str, str], None]


def label(
    texts: Paths,
    output: PathOrStr,
    *,
    model: Optional[Paths] = None,
    names: Optional[PathOrStr] = None,
    llm: Optional[str] = None,
    llm_model: Optional[str] = None,
    llm_requests: int = 4,
    describe: Optional[Descriptions] = None,
    examples: Optional[Paths] = None,
    labels: Labels = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    device: Device = "auto",
    force: bool = False,
    probabilities: bool = False,
    **reading: Any,
) -> Counter[str]:
    """Writes JSONL to train on. Returns the counts of `documents`, `entities` and `failed`
    lines and, with `llm`, of its `quotes` and of those that were `lost`.

    With `probabilities` and one model, each row has that model's `probable` spans too.
    """
    models, gold_files = listed(model or []), listed(examples or [])
    if not (models or names or llm):
        raise DataError("labels need a source: give --model, --names or --llm")
    if any([llm, llm_model, describe, examples]) and not (llm and llm_model and describe):
        raise DataError("--llm, --llm-model and --describe go together, and --examples needs them")
    given = Texts(texts, **reading)
    given.files = without_output(given.files, texts, output)
    source_files = [file for name in models for file in model_files(name)]
    source_files += [file for path in gold_files for file in files_read(path)]
    source_files += [Path(path) for path in (names, describe) if isinstance(path, (str, PathLike))]
    refuse_other_format(output)

    splitter = Splitter(language, split_on_newline)
    sources = [list_source(names, splitter)] if names else []
    sources += [model_source(name, splitter, device, probabilities) for name in models]
    key = {
        "splitter": asdict(splitter),
        "models": models,
        "probabilities": probabilities,
        **reading,
    }
    labeller = None
    if llm and llm_model and describe:
        client = Client(llm, llm_model, llm_requests)
        prompt = _prompt(describe, gold_files, splitter)
        answers = Answers(Path(f"{output}.answers.partial"))
        labeller = Labeller(client, prompt, splitter, answers, llm_requests)
        sources.append(Source(public_name(llm_model), prompt.labels, labeller))
        key["llm"] = [llm, llm_model, prompt.request("")]
    mapping = key["labels"] = _label_mapping(labels, sources)

    resumable = ResumableOutput(Path(output), fingerprint(source_files, key))
    check_output(output, [*given.files, *source_files], force)
    predict = partial(_results, sources, mapping)
    if labeller is None:
        return tally(resumable.write(with_progress("Labelling", given.inputs(), given), predict))
    with labeller.announce(given):
        counts = tally(resumable.write(given.inputs(), predict))
    counts.update(quotes=labeller.quotes, lost=labeller.lost)
    if not counts["failed"]:  # Otherwise the next run asks only for what failed.
        labeller.answers.path.unlink(missing_ok=True)
    return counts


def _prompt(describe: Descriptions, gold_files: Sequence[str], splitter: Splitter) -> Prompt:
    gold = [document for path in gold_files for document in read_documents(path)]
    prompt = Prompt(read_descriptions(describe), gold, splitter)
    if gold_files and not prompt.examples:
        raise DataError(f"{gold_files[0]}: it has no entity with one of the labels {prompt.labels}")
    return prompt


def _label_mapping(labels: Labels, sources: Sequence[Source]) -> dict[str, str]:
    """Gives the new name of each of the sources' labels that is kept."""
    offered = sorted({name for source in sources for name in source.labels})
    mapping = labels if isinstance(labels, Mapping) else {name: name for name in labels or offered}
    if unknown := sorted(set(mapping) - set(offered)):
        raise DataError(f"`labels` names {unknown}, but the sources give {offered}")
    return dict(mapping)


def _results(
    sources: Sequence[Source], mapping: Mapping[str, str], inputs: Iterator[InputText]
) -> Iterator[Result]:
    for batch in batches(inputs, lambda item: item.text):
        done = merged([item.document for item in batch if not item.refusal], sources, mapping)
        for item in batch:
            if item.refusal:
                yield item.result()
            elif isinstance(labelled := next(done), Document):
                yield item.result(training_row(labelled))
            else:
                yield item.result({"id": item.document.id, "error": str(labelled)})
