"""Fetches the pretrained network that the inspector starts from."""

from huggingface_hub import hf_hub_download

from rules.errors import RulesError

_RESNET = "timm/resnet18.a1_in1k"


def resnet_file() -> str:
    try:
        return hf_hub_download(_RESNET, "model.safetensors")
    except OSError as error:
        raise RulesError(
            f"The inspector starts from {_RESNET}, which could not be fetched from the Hugging Face Hub. "
            f"Connect once, or use a recipe with no inspector_steps. ({error})"
        ) from error
