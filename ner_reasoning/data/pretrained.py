"""Loads a Hugging Face encoder, and keeps all of it but the weights in the vocabulary."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Optional

import safetensors.torch
import tokenizers
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from ner_reasoning.data.hub import tokenizer_folder, weights_folder
from ner_reasoning.text.errors import DataError

_MAX_WINDOW = 512
# The classic stack's transformers is older than that format.
_READS_SAFETENSORS = hasattr(transformers.utils, "SAFE_WEIGHTS_NAME")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class EncoderSpec(NamedTuple):
    config: dict[str, Any]
    tokenizer: str  # It is in the JSON of the tokenizers library.
    before: list[int]  # These are the special pieces around a window.
    after: list[int]
    unknown: int
    window: int  # At most this many pieces stand between them.

    @classmethod
    def of(cls, name: str) -> "EncoderSpec":
        config, tokenizer = load_config(name), load_tokenizer(name)
        if config.is_encoder_decoder or not tokenizer.is_fast:
            raise DataError(f"{name}: this is not an encoder with a fast tokenizer")
        probe = tokenizer("a", return_special_tokens_mask=True)
        ids, is_special = probe["input_ids"], probe["special_tokens_mask"]
        before, after = ids[: is_special.index(0)], ids[len(ids) - is_special[::-1].index(0) :]
        # RoBERTa's positions start at 2.
        positions = getattr(config, "max_position_embeddings", _MAX_WINDOW + 2) - 2
        limit = min(tokenizer.model_max_length, positions, _MAX_WINDOW)
        tokenizer.backend_tokenizer.no_truncation()
        tokenizer.backend_tokenizer.no_padding()
        settings = json.loads(config.to_json_string(use_diff=False))
        del settings["_name_or_path"]  # It would tell whoever gets the archive where the folder is.
        return cls(
            settings,
            tokenizer.backend_tokenizer.to_str(),
            before,
            after,
            tokenizer.unk_token_id or 0,
            limit - len(before + after),
        )

    def is_like(self, other: "EncoderSpec") -> bool:
        """Says whether the two have the same pieces and the same shape."""
        keys = ("model_type", "vocab_size", "hidden_size", "num_hidden_layers")
        return all(self.config.get(key) == other.config.get(key) for key in keys)

    @classmethod
    def saved_in(cls, vocab: Vocabulary, namespace: str) -> "EncoderSpec":
        for entry in vocab.get_token_to_index_vocabulary(namespace):
            if entry.startswith("{"):
                return cls(**json.loads(entry))
        raise ConfigurationError(
            f"the namespace {namespace!r} has no encoder: use the indexer `word_pieces`, and build"
            " the vocabulary from instances, with no `min_count` that applies to it"
        )

    def as_entry(self) -> str:
        """Gives one line of ASCII, which a vocabulary's files give back as it was."""
        return json.dumps(self._asdict(), sort_keys=True)

    def make_config(self, **changes: Any) -> Any:
        config = transformers.AutoConfig.for_model(**self.config)
        config.update(changes)
        return config


def checked_hub_name(fetched_from: Optional[str]) -> Optional[str]:
    """An archive may name a model of Hugging Face, but not a folder of its user's."""
    if fetched_from and not _HUB_NAME.fullmatch(fetched_from):
        raise ConfigurationError(f"fetched_from must be like owner/name, not {fetched_from!r}")
    return fetched_from


def load_pretrained(kind: Any, name: str, **arguments: Any) -> Any:
    """Loads a model of a class such as AutoModel, with every weight from the checkpoint."""
    folder = weights_folder(name)
    source: Optional[Path] = folder
    with _explained(name):
        files = sorted(folder.glob("model*.safetensors"))
        if files and not _READS_SAFETENSORS:
            source, tensors = None, {}
            for file in files:
                tensors.update(safetensors.torch.load_file(file))
            arguments = {"config": load_config(name), **arguments, "state_dict": tensors}
        model, found = kind.from_pretrained(source, output_loading_info=True, **arguments)
    # transformers leaves a missing weight random. No token's vector comes from the pooler.
    weights = dict(model.named_parameters())
    missing = sorted(key for key in found["missing_keys"] if key in weights and "pooler" not in key)
    if missing:
        raise DataError(
            f"{name}: its checkpoint lacks {len(missing)} of the {len(weights)} weights that its"
            f" config calls for, such as {missing[0]}"
        )
    return model


def load_config(name: str) -> Any:
    folder = tokenizer_folder(name)
    with _explained(name):
        saved, _ = transformers.PretrainedConfig.get_config_dict(folder)
    kind = saved.get("model_type")
    if kind and kind not in transformers.CONFIG_MAPPING:
        raise DataError(
            f"{name}: transformers {transformers.__version__} has no architecture {kind!r}, and"
            " AllenNLP does not work with much later releases. Choose an encoder of an older kind,"
            " such as BERT, RoBERTa, XLM-RoBERTa, ELECTRA or DeBERTa"
        )
    with _explained(name):
        return transformers.AutoConfig.from_pretrained(folder)


def load_tokenizer(name: str) -> Any:
    folder = tokenizer_folder(name)
    with _explained(name):
        try:
            return transformers.AutoTokenizer.from_pretrained(folder)
        except Exception:  # tokenizers has no class of error for a later release's format.
            arguments = _for_older_tokenizers(folder / "tokenizer.json")
            return transformers.AutoTokenizer.from_pretrained(folder, **arguments)


def _for_older_tokenizers(file: Path) -> dict[str, Any]:
    """Gives the arguments that load a tokenizer which a later release of tokenizers saved."""
    saved = json.loads(file.read_bytes()) if file.exists() else {}
    merges = saved.get("model", {}).get("merges")
    if not merges or isinstance(merges[0], str):
        return {"from_slow": True}
    saved["model"]["merges"] = [" ".join(pair) for pair in merges]  # 0.20 made them pairs.
    return {"tokenizer_object": tokenizers.Tokenizer.from_str(json.dumps(saved))}


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Raises one clear error, for the many that a loader or a tokenizer may raise."""
    try:
        with _only_errors_logged():
            yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        if Path(name).exists():
            raise DataError(f"{name}: this folder holds no usable encoder: {cause}") from None
        raise DataError(f"the encoder {name} cannot be loaded: {cause}") from None


@contextmanager
def _only_errors_logged() -> Iterator[None]:
    """transformers would list each weight of the layers that are left out on purpose."""
    level = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(level)
