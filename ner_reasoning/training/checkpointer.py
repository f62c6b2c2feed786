"""Writes checkpoints that `--recover` can use wherever training was killed."""

import logging
import os
import pickle
import zipfile
from pathlib import Path
from typing import Optional

import torch
from allennlp.common.util import is_distributed
from allennlp.training import Checkpointer
from allennlp.training.trainer import TrainerCheckpoint

from ner_reasoning.files.saving import replacing
from ner_reasoning.text.errors import PathOrStr

logger = logging.getLogger(__name__)


@Checkpointer.register("kill_safe")
class KillSafeCheckpointer(Checkpointer):
    """Recovers from the newest checkpoint that was written whole.

    The stock checkpointer deletes an old checkpoint only after writing a new one, so there is
    always a whole one to go back to.
    """

    def load_checkpoint(self) -> Optional[TrainerCheckpoint]:
        if self._is_primary:
            while (files := self.find_latest_checkpoint()) and not all(map(is_whole, files)):
                logger.warning("discarding the half-written checkpoint %s", files[0])
                for file in files:
                    Path(file).unlink(missing_ok=True)
        if is_distributed():
            torch.distributed.barrier()
        checkpoint = super().load_checkpoint()
        if checkpoint is not None:
            self._restore_best(checkpoint)
        return checkpoint

    def _find_all_checkpoints(self) -> set[tuple[int, int]]:
        """The stock search takes a folder's name, such as "run [2]", for a pattern."""
        shard = f"_w{self._rank}" if self.state_is_sharded else ""
        files = Path(self._serialization_dir).glob(f"model_state_e*_b*{shard}.th")
        return {found for file in files if (found := self._parse_model_state_path(file))}

    def _restore_best(self, checkpoint: TrainerCheckpoint) -> None:
        """The trainer writes best.th after the checkpoint, so the checkpoint may be ahead of it."""
        state, best = checkpoint.trainer_state, os.path.join(self._serialization_dir, "best.th")
        tracker = state["metric_tracker"]
        if tracker["best_so_far"] is None and not is_whole(best):
            return
        state["best_model_filename"] = best
        if (
            tracker["is_best_so_far"]
            and not state["batches_in_epoch_completed"]
            and self._is_primary
        ):
            averages = state.get("moving_average", {}).get("shadows", {})
            with replacing(best) as file:
                torch.save({**checkpoint.model_state, **averages}, file)


def is_whole(path: PathOrStr) -> bool:
    # Interrupted, torch still closes a valid zip file, so only loading it tells.
    try:
        torch.load(path, map_location="cpu")
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        # A whole file that holds more than tensors is refused by torch, and must not be deleted.
        return isinstance(error, pickle.UnpicklingError) and zipfile.is_zipfile(path)
    return True
