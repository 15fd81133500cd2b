"""Telling an image, a video or a text by its bytes, since a name or a header may lie."""

import codecs
import re

SIGNATURES: dict[str, dict[str, bytes]] = {
    # No SVG: it can hold a script, and locally it would be served from the page's own origin.
    "image": {"png": rb"\x89PNG\r\n\x1a\n", "jpeg": rb"\xff\xd8\xff", "webp": rb"RIFF....WEBP", "gif": rb"GIF8[79]a"},
    # HEIC, AVIF and QuickTime start like MP4 but for the brand, and Matroska like WebM but for the document type.
    "video": {"mp4": rb"....ftyp(iso|mp4|avc1|dash|M4V )", "webm": rb"\x1a\x45\xdf\xa3.{,64}webm"},
}

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LEAST_CONFIDENCE = 0.15
"""A short note has too few accents to tell by, and is then likeliest to be Windows-1252."""


def suffix_of(medium: str, data: bytes) -> str | None:
    """`medium` and the suffix together are the content type, as in image/png."""
    return next((suffix for suffix, start in SIGNATURES[medium].items() if re.match(start, data, re.DOTALL)), None)


def as_text(data: bytes) -> str | None:
    """However it was saved, with LF for its line ends. None if it is not text."""
    if _has_stray_nul(data):
        return None

    import chardet  # Slow to import, and seldom needed.

    guess = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) + 1
    )
    encoding = guess["encoding"] if guess["confidence"] >= _LEAST_CONFIDENCE else "windows-1252"
    try:
        content = data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        content = None
    if content is None or _BINARY.search(content):
        return None
    return re.sub(r"\r\n?", "\n", content.removeprefix("\ufeff"))


def _has_stray_nul(data: bytes) -> bool:
    """chardet would read such text as Chinese. Real UTF-16 has a mark, many NULs, or other control bytes."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or not 0 < data.count(0) < len(data) / 4:
        return False
    return not _BINARY.search(data.replace(b"\0", b"").decode("latin-1"))
