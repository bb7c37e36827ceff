"""Photos, as upright JPEG pages of a size that models take."""

import io

from PIL import Image, ImageOps, ImageSequence
from pillow_heif import register_heif_opener

from storage.documents.document import Scan
from storage.documents.limits import Limits

LONGEST_SIDE = 2000

register_heif_opener()  # for the HEIC photos that iPhones take


def parse(name: str, data: bytes, limits: Limits) -> Scan:
    image = Image.open(io.BytesIO(data))
    paged = image.format == "TIFF"  # other formats' extra frames are previews or animation
    limits.check_scanned(getattr(image, "n_frames", 1) if paged else 1)
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    return Scan(pages=[jpeg(page) for page in (ImageSequence.Iterator(image) if paged else [image])])


def jpeg(image: Image.Image) -> bytes:
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    out = io.BytesIO()
    page.save(out, "JPEG", quality=85)
    return out.getvalue()
