"""Find a model in a folder or in the local Hugging Face cache, and fetch only the files that are not there."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

from seedsort.encoders.retries import is_passing, wait_before_retry
from seedsort.errors import SeedsortError
from seedsort.io.output import atomic_write, writing

MINILM = "Xenova/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
JUDGE = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"

_ATTEMPTS = 5
# The hub's client records a file as absent only if the reply says so in the hub's own way, which a mirror's need not.
_ABSENT = ".not_found"

# httpcore2 passes the connect timeout to select(), which raises OverflowError above 2**31 ms (25 days).
# huggingface_hub lets these constants override its timeout arguments, and transformers downloads through it too.
_MAX_TIMEOUT_SECONDS = 24 * 60 * 60
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT_SECONDS)
constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _MAX_TIMEOUT_SECONDS)


class Pinned(NamedTuple):
    revision: str
    files: tuple[str, ...]


_CHECKPOINT = ("config.json", "tokenizer.json", "model.safetensors")
_ENCODER = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json", *_CHECKPOINT)
DEFAULT_MODELS = {
    MINILM: Pinned("751bff37182d3f1213fa05d7196b954e230abad9", ("tokenizer.json", "onnx/model_quantized.onnx")),
    E5: Pinned("ffb93f3bd4047442299a41ebb6fa998a38507c52", _ENCODER),
    JUDGE: Pinned("262ae02f29173eec1c250f90804dc7edc677dcff", _CHECKPOINT),
    MULTILINGUAL: Pinned("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", _ENCODER),
}


def is_folder(name: str) -> bool:
    """Whether a model's name is meant as a path, and not as a repository on the hub."""
    return Path(name).exists() or Path(name).is_absolute() or name.startswith((".", "~")) or name.count("/") > 1


@dataclass
class ModelFiles:
    """A model's files, each fetched when it is first asked for."""

    name: str
    revision: str | None
    """It becomes a commit with the first file, so that all the files are of one commit."""
    way_out: str
    """The end of an error's message: what the user can do without this model."""

    def folder(self, *files: str) -> Path:
        """The model's folder, which then holds those of `files` that the model has."""
        if is_folder(self.name):
            if not Path(self.name).is_dir():
                raise SeedsortError(f"{self.name} is not a folder with a model. Check the path, or {self.way_out}")
            return Path(self.name)
        pinned = DEFAULT_MODELS.get(self.name)
        if pinned and self.revision in (None, pinned.revision):
            self.revision = pinned.revision
            missing = [file for file in files if file in pinned.files and not self._place(file).is_file()]
            optional = False
        else:
            self.revision = self._commit()
            missing, optional = [file for file in files if not self._is_accounted_for(file)], True
        try:
            if missing:
                self._fetch(missing, optional)
        except Exception as cause:  # the client raises its own, its HTTP library's and the system's errors
            raise self.cannot_fetch(cause) from cause
        self.revision = self._commit()
        return self._place("")

    def has(self, *files: str) -> bool:
        folder = self.folder(*files)
        return all((folder / file).is_file() for file in files)

    def cannot_fetch(self, cause: Exception) -> SeedsortError:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        advice = "copy it here with `seedsort fetch`" if self.name in DEFAULT_MODELS else "check its name"
        return SeedsortError(
            f"The model {self.name!r} is not on this machine and could not be fetched from huggingface.co "
            f"({f'HTTP {status}' if status else type(cause).__name__}). Run once with a network connection and a "
            f"writable HF_HOME, or {advice}, or {self.way_out}"
        )

    def _fetch(self, files: Sequence[str], optional: bool) -> None:
        from huggingface_hub import hf_hub_download

        absent = []
        for file in files:
            if _is_on_hub(self.name, self.revision, file):
                hf_hub_download(self.name, file, revision=self.revision)
                self.revision = self._commit()
            else:
                absent.append(file)
        if absent and not (optional and self._place("").is_dir()):
            raise FileNotFoundError(absent[0])
        for file in absent:
            self._place(file, _ABSENT).parent.mkdir(parents=True, exist_ok=True)
            self._place(file, _ABSENT).touch()

    def _is_accounted_for(self, file: str) -> bool:
        """An interrupted download leaves a folder that looks whole, so a file counts as absent only on record."""
        return any(self._place(file, kind).is_file() for kind in ("snapshots", ".no_exist", _ABSENT))

    # By the cache's documented layout, for the hub's client takes longer to import than a model to load.
    def _place(self, file: str, kind: str = "snapshots") -> Path:
        return self._cache() / kind / self._commit() / file

    def _commit(self) -> str:
        branch = self._cache() / "refs" / (self.revision or "main")
        return branch.read_text().strip() if branch.is_file() else branch.name

    def _cache(self) -> Path:
        return Path(constants.HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}")


def _is_on_hub(repository: str, revision: str | None, file: str, attempt: int = 1) -> bool:
    """Waits for a busy hub, but raises at once if it is out of reach, where a download would retry aloud."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        # The default of `timeout` is bound on import, which may precede the cap above.
        get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except HfHubHTTPError as error:
        if error.response.status_code == 404:
            return False
        if attempt == _ATTEMPTS or not is_passing(error.response.status_code):
            raise
        time.sleep(wait_before_retry(error.response.headers, attempt))
        return _is_on_hub(repository, revision, file, attempt + 1)
    return True


def copy_default_model(name: str, home: Path) -> int:
    """Copy a model to where a machine with this HF_HOME looks for it, and give its size in bytes.

    The cache's own files are symbolic links, which do not survive every way of copying.
    """
    files = DEFAULT_MODELS[name].files
    source = ModelFiles(name, None, "try again later.").folder(*files)
    target = home / "hub" / source.relative_to(constants.HF_HUB_CACHE)
    for file in files:
        with writing(home):
            (target / file).parent.mkdir(parents=True, exist_ok=True)
        if not (target / file).is_file():
            with atomic_write(target / file) as temporary:
                shutil.copyfile(source / file, temporary)
    return sum((target / file).stat().st_size for file in files)
