"""Pixels as a file that a browser can show."""

from io import BytesIO

from PIL import Image

from labeller.images.dataset import Pixels


def as_png(image: Pixels) -> bytes:
    """One image (height x width x channels), losslessly and at its own size."""
    file = BytesIO()
    Image.fromarray(image[..., 0] if image.shape[-1] == 1 else image).save(file, "PNG")
    return file.getvalue()
